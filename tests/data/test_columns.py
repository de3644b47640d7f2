"""What becomes of a table's columns and rows, and what the user is told."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from regbench.core.errors import UsageError

FEATURES = ("area", "rooms", "city=São Paulo", "city=Zürich")


def with_cell(frame, column, value):
    """The frame with one cell changed, in row 7 of its file."""
    frame = frame.astype({column: object})
    frame.loc[5, column] = value
    return frame


def test_the_notes_say_what_was_read(saved, houses):
    houses.loc[[3, 8], "price"] = houses.loc[5, "area"] = np.nan
    source = saved(houses.assign(agent=1), drop=("Agent",))
    assert source.notes == (
        "Read 28 rows from houses.csv: the target 'price' and 4 columns after encoding.",
        "Dropped rows without a target: 2, the first being row 5.",
        "Dropped as asked: agent.",
        "Categorical: city (3 levels).",
        "Missing values: area (1, first in row 7).",
    )
    assert source.load().features == FEATURES
    assert_array_equal(source.load().X[:, 0], houses.dropna(subset="price").area)


@pytest.mark.parametrize("column", ["area", "rooms", "price"])
@pytest.mark.parametrize("value", ["12 m2", "1.2.3", "#12", "inf", "-1e300", "nan(1)", "5%"])
def test_a_stray_cell_is_named(saved, houses, column, value):
    with pytest.raises(UsageError) as refusal:
        saved(with_cell(houses, column, value)).load()
    assert str(refusal.value).startswith(f"houses.csv, row 7: {value!r} in column {column!r}")


def test_a_column_of_mostly_one_word_is_still_numeric(saved, houses):
    houses["area"] = houses.area.astype(object).where(houses.index < 8, "unknown")
    with pytest.raises(UsageError, match=r"row 10: 'unknown' .* --missing"):
        saved(houses).load()
    assert np.isnan(saved(houses, missing=("Unknown",)).load().X[:, 0]).sum() == 22


def test_a_number_that_stands_for_missing(saved, houses):
    dataset = saved(with_cell(houses, "area", -990.0), missing=("-990", "-99")).load()
    assert np.flatnonzero(np.isnan(dataset.X[:, 0])).tolist() == [5]
    assert saved(with_cell(houses, "area", -990), missing=("-99",)).load().X[5, 0] == -990


@pytest.mark.parametrize("column", ["area", "price"])
@pytest.mark.parametrize("code", [-200, -999, -1, 99999999])
def test_a_likely_code_for_missing_gets_a_warning(saved, houses, column, code):
    houses[column] = np.random.default_rng(0).normal(50, 5, 30).round(1)
    houses.loc[[4, 9], column] = code
    warning = f"of {column} (2). If it stands for a missing value, give --missing {code}."
    assert any(note.endswith(warning) for note in saved(houses).notes)
    source = saved(houses, missing=(str(code),))
    assert not any("Warning" in note for note in source.notes)
    expected = houses.replace(code, np.nan).dropna(subset="price")
    assert_array_equal(source.load().X[:, 0], expected.area)
    assert_array_equal(source.load().y, expected.price)


@pytest.mark.parametrize(
    "values", [np.arange(30) * 10 - 200, np.arange(70, 100), np.resize([-1, 0, 1], 30)]
)
def test_such_a_number_among_its_like_gets_none(saved, houses, values):
    assert not any("Warning" in note for note in saved(houses.assign(area=values)).notes)


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALUE!", "#NAME?", "#WERT!"])
def test_a_failed_formula_is_missing(saved, houses, error):
    assert np.isnan(saved(with_cell(houses, "area", error)).load().X[5, 0])
    assert saved(with_cell(houses, "city", error)).load().features[-1] == "city=missing"
    assert saved(with_cell(houses, "price", error)).rows == 29


@pytest.mark.parametrize("column", ["area", "price"])
def test_a_bare_dash_among_amounts_may_be_zero(saved, houses, column):
    def warned(frame, **options):
        notes = saved(with_cell(frame, column, " -   "), **options).notes
        return [note for note in notes if "If they mean zero" in note]

    amounts = houses.assign(**{column: houses[column].map(" {:,.2f} ".format)})
    (warning,) = warned(amounts)
    assert repr(column) in warning
    assert not warned(amounts, missing=("-",))
    assert not warned(houses)


def test_na_is_a_label_only_beside_other_gaps(saved, houses):
    def levels(labels, **options):
        frame = houses[["price"]].assign(region=np.resize(labels, 30))
        return [name.split("=")[1] for name in saved(frame, **options).load().features]

    assert levels(["AS", "EU", "NA", ""], categorical=("region",)) == ["EU", "NA", "missing"]
    assert levels(["AS", "EU", "NA", ""], missing=("NA",)) == ["EU", "missing"]
    assert levels(["AS", "EU", "NA"]) == ["EU", "missing"]


def test_categories(saved, houses):
    houses["rooms"] = np.resize(["10", "9", "9.0", "", "2"], 30)
    houses["city"] = np.resize(["b", "None", "A", "NA", ""], 30)
    houses["lift"] = np.resize(["TRUE", "false", "True", "", "False"], 30)
    dataset = saved(houses.drop(columns="area"), categorical=("rooms",)).load()
    expected = {
        "rooms=9": [0, 1, 1, 0, 0],
        "rooms=10": [1, 0, 0, 0, 0],
        "rooms=missing": [0, 0, 0, 1, 0],
        "city=b": [1, 0, 0, 0, 0],
        "city=NA": [0, 0, 0, 1, 0],
        "city=None": [0, 1, 0, 0, 0],
        "city=missing": [0, 0, 0, 0, 1],
        "lift": [1, 0, 1, np.nan, 0],
    }
    assert dataset.features == tuple(expected)
    assert_array_equal(dataset.X[:5].T, list(expected.values()))


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("sold", pd.date_range("2024-01-01", periods=30), "dates"),
        ("sold", ["31.01.2024", "1.2.2024"] * 15, "dates"),
        ("sold", ["1/31/24 9:30 PM", "Feb 1, 2024", "3 March 2024"] * 10, "dates"),
        ("owner", [f"person {i}" for i in range(30)], "30 different texts"),
        ("Sale ID", np.arange(30)[::-1] * 17, "identifies rows"),
        ("remarks", None, "empty"),
    ],
)
def test_what_cannot_be_learnt_from_is_dropped(saved, houses, name, values, reason):
    source = saved(houses.assign(**{name: values}))
    assert source.load().features == FEATURES
    assert any(note.startswith(f"Dropped {name!r}") and reason in note for note in source.notes)


def test_what_only_looks_like_an_identifier_is_kept(saved, houses):
    houses = houses.assign(index=houses.area[::-1].to_numpy(), humid=np.arange(30) * 3)
    assert saved(houses).load().features == (*FEATURES, "index", "humid")
    assert (
        saved(
            houses.assign(owner=list(map("p{}".format, range(30)))), categorical=("owner",)
        ).columns
        == 6 + 29
    )


@pytest.mark.parametrize(
    ("extra", "warning"),
    [
        (lambda frame: (frame.price * -1.19).round(-3), "'extra' all but equals the target"),
        (lambda frame: frame.price - 900 * frame.area, "exact linear function of area, extra."),
        (lambda frame: frame.index + 1, "'extra' counts the rows"),
    ],
)
def test_a_leak_gets_a_warning(saved, houses, extra, warning):
    assert warning in saved(houses.assign(extra=extra)).notes[-1]


@pytest.mark.parametrize("digits", [-1, 0, 2])
@pytest.mark.parametrize("noise", [0, 2], ids=["rounding alone", "noise too"])
def test_a_rounded_sum_gets_a_warning(saved, digits, noise):
    for seed in range(10):
        generator = np.random.default_rng(seed)
        frame = pd.DataFrame(generator.uniform(0, 900, (100, 4)), columns=list("abcd"))
        frame["price"] = frame.a + frame.b + frame.c + generator.normal(0, noise / 10**digits, 100)
        last = saved(frame.round(digits)).notes[-1]
        assert last.endswith("function of a, b, c, but for rounding.") == (noise == 0)


def test_a_total_without_a_label_gets_a_warning(saved, houses):
    source = saved(houses.to_csv(index=False) + f",,,{houses.price.sum():.0f}")
    assert any("the sum of the rest" in note for note in source.notes)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda frame: frame.assign(price=0.1), {}, "'price' is constant"),
        (lambda frame: frame.assign(price=None), {}, "no value in the column 'price'"),
        (lambda frame: frame[:19], {}, "only 19 rows"),
        (lambda frame: frame[:0], {}, "no rows of data"),
        (lambda frame: "", {}, "is empty"),
        (lambda frame: bytes(range(256)) * 9, {}, "is not text"),
        (lambda frame: frame[["price"]], {}, "no usable feature"),
        (lambda frame: frame[["price", "area", "price"]], {}, "columns 1 and 3"),
        (lambda frame: frame.rename(columns={"price": "sale price"}), {}, "mean 'sale price'"),
        (lambda frame: frame, {"target": "prize"}, "column 'prize'. Did you mean 'price'"),
        (lambda frame: frame, {"target": "city"}, "row 2: .* in column 'city' is not a number"),
        (lambda frame: frame, {"drop": ("room",)}, "Did you mean 'rooms'"),
        (lambda frame: frame, {"categorical": ("town",)}, "Unknown column 'town'"),
        (lambda frame: frame, {"drop": ("price",)}, "'price' is the target"),
        (lambda frame: frame, {"target": None}, "with --target"),
        (lambda frame: frame, {"separator": "ab"}, "--separator: .* one character"),
        (lambda frame: frame, {"decimal": ";"}, "--decimal: "),
        (lambda frame: frame, {"encoding": "zip"}, "--encoding: 'zip' is not an encoding"),
        (lambda frame: frame, {"header_row": -1}, "--header-row: "),
        (lambda frame: frame, {"header_row": 99}, "empty from row 99 on"),
    ],
)
def test_refusals(saved, houses, change, options, message):
    with pytest.raises(UsageError, match=message):
        saved(change(houses), **options).load()
