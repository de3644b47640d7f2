"""Rows that are not independent are named, and ordinary tables raise no alarm."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import regbench
from regbench.core.dataset import KeyColumn
from regbench.results.store import Store


def warnings(source):
    return [note for note in source.notes if note.startswith("Warning")]


@pytest.fixture
def visits():
    """240 rows of noise, which the tests hand out to 40 subjects."""
    values = np.random.default_rng(0).normal(size=(240, 4)).round(3)
    return pd.DataFrame(values, columns=["age", "height", "weight", "price"])


SUBJECTS = np.arange(240) // 6


@pytest.mark.parametrize(("extra", "count"), [(1, "1 row repeats"), (480, "480 rows repeat")])
def test_repeated_rows_are_counted(saved, visits, extra, count):
    visits.loc[0, "age"] = np.nan
    repeated = pd.concat([visits] * 3, ignore_index=True)[: 240 + extra]
    (warning,) = warnings(saved(repeated.assign(id=repeated.index)))
    assert f"{count} an earlier row." in warning
    assert "remove the repeats" in warning


def test_rows_that_repeat_their_features(saved, visits):
    (warning,) = warnings(saved(visits.iloc[SUBJECTS].assign(price=visits.price.to_numpy())))
    assert "200 rows repeat an earlier row's features" in warning
    assert "--protocol group:COLUMN" in warning


@pytest.mark.parametrize("options", [None, "drop", "categorical"])
@pytest.mark.parametrize(
    ("name", "spelling"),
    [("patient_id", "P{:03}"), ("subject", "{}7"), ("storeID", "{}7"), ("who", "case-{:02}")],
)
def test_a_subject_is_named_whatever_became_of_its_column(saved, visits, name, spelling, options):
    visits[name] = [spelling.format(subject) for subject in SUBJECTS]
    (warning,) = warnings(saved(visits, **({options: (name,)} if options else {})))
    assert f"{name!r} looks like the id of 40 subjects" in warning
    assert warning.endswith(f"--protocol group:{name}.")


def test_a_subject_that_the_reader_dropped_is_named(saved, visits):
    visits["sold by"] = [
        f"{chr(65 + i % 120 % 11)}. {chr(65 + i % 120 // 11)}." for i in range(240)
    ]
    source = saved(visits)
    assert source.columns == 3
    assert warnings(source)[0].endswith("--protocol 'group:sold by'.")


@pytest.mark.parametrize("drop", [(), ("date",)])
@pytest.mark.parametrize("layout", ["%Y-%m-%d", "%d.%m.%Y %H:%M", "%b %d, %Y", "%Y%m%d"])
def test_a_date_is_named(saved, visits, layout, drop):
    visits["date"] = pd.date_range("2024-01-01", periods=240).strftime(layout)
    (warning,) = warnings(saved(visits, drop=drop))
    assert warning.endswith("--protocol time:date.")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("region", ["north", "south", "east", "west"]),
        ("region", [f"R{i:02}" for i in range(20)]),
        ("category_id", range(12)),
        ("shop_id", [3, 5, 8]),
        ("make", [f"make {letter}" for letter in "abcdefghijklmnopqrstuvwx"]),
        ("humid", range(20, 60)),
        ("patient", ["yes", "no"]),
        ("patient_id", range(1000, 1240)),
        ("date_of_birth", pd.date_range("1950-01-01", periods=240, freq="ME")),
        ("exported", ["2024-01-31"]),
    ],
)
def test_an_ordinary_column_raises_no_alarm(saved, visits, name, values):
    assert warnings(saved(visits.assign(**{name: np.resize(values, 240)}))) == []


@pytest.mark.parametrize("rows", [30, 300, 3000])
@pytest.mark.parametrize("levels", [(2, 3), (5, 5, 5), (12, 7, 24), (2,) * 8])
@pytest.mark.parametrize("digits", [0, 3])
def test_discrete_features_repeat_by_chance(saved, rows, levels, digits):
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(generator.integers(levels, size=(rows, len(levels)))).add_prefix("x")
    frame["price"] = (frame.x0 + generator.normal(size=rows)).round(digits)
    assert warnings(saved(frame.assign(again=frame.x0 // 2))) == []


@pytest.mark.parametrize("shape", [(100, 1), (100, 60)], ids=["one feature", "fingerprints"])
def test_repeats_are_seen_in_narrow_and_in_binary_tables(saved, shape):
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(generator.normal(size=shape)).add_prefix("x")
    if shape[1] > 1:
        frame = (frame > 0).astype(int)
    frame["price"] = generator.normal(size=100)
    assert "200 rows repeat an earlier row." in warnings(saved(pd.concat([frame] * 3)))[0]


@pytest.mark.parametrize("name", ["country", "firm"])
def test_labels_whose_rows_are_alike_are_subjects(saved, visits, name):
    panel = visits.iloc[SUBJECTS].reset_index(drop=True) + visits / 20
    panel[name] = [chr(65 + i % 8) + chr(97 + i // 8) for i in SUBJECTS]
    (warning,) = warnings(saved(panel))
    assert warning.endswith(f"--protocol group:{name}.")


@pytest.mark.parametrize(("shift", "count"), [(0, 0), (1, 1)])
def test_copies_leak_only_across_groups(saved, visits, shift, count):
    twice = pd.concat([visits.assign(who=SUBJECTS), visits.assign(who=SUBJECTS + shift)])
    assert len(warnings(replace(saved(twice), key=KeyColumn("who", "group")))) == count


def test_labels_that_look_alike_are_named(saved, visits):
    (warning,) = warnings(saved(visits.assign(city=["Oslo", "OSLO", "Rome"] * 80)))
    assert "'OSLO' and 'Oslo'" in warning


def test_warnings_are_stored_with_the_result(saved, visits, tmp_path):
    visits["price"] = visits.price.clip(lower=0)
    visits = visits.assign(copy=visits.price * 2, note=[f"no. {i}x" for i in range(240)])
    source = saved(pd.concat([visits, visits[:3]]))
    where = {"results": tmp_path / "results", "protocol": "kfold:2", "folds": 1, "jobs": 1}
    regbench.run(str(source.origin.dataset), "mean", target="price", **where)
    (stored,) = Store(where["results"]).cell_results()
    assert [each.kind for each in stored.warnings] == ["leak", "leak", "dropped", "nll"]
    starts = ["3 rows repeat", "The column 'copy'", "The column 'note'", "The target 'price' is 0"]
    for warning, start in zip(stored.warnings, starts, strict=True):
        assert warning.text.startswith(start)
