"""Frames keep their types and index, and a dataset gives its own columns back."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import regbench
from regbench.api.run import plan
from regbench.core.dataset import KeyColumn
from regbench.core.errors import UsageError
from regbench.core.records import FoldResult
from regbench.data.frames import frame_source
from regbench.data.in_memory import is_table
from regbench.data.options import DataOptions
from regbench.data.sources import find_source
from regbench.request.options.commands import RunOptions
from regbench.results.store import Store


def source(table, **options):
    return frame_source(table, None, DataOptions(**{"target": "price", **options}))


def test_a_category_of_numbers_is_a_category(saved, houses):
    houses["rooms"] = pd.Categorical(houses.rooms)
    expected = pd.get_dummies(houses.drop(columns="price"), drop_first=True).to_numpy(float)
    for each in source(houses), saved(houses.to_parquet(), "houses.parquet"):
        assert_array_equal(each.load().X, expected)


def test_an_index_is_split_by_and_warned_of_but_no_feature(houses):
    dated = houses.set_axis(pd.date_range("2024-01-01", periods=30, name="day")[::-1])
    assert_array_equal(source(dated).load().X, source(houses).load().X)
    assert any("--protocol time:day" in note for note in source(dated).notes)
    folds = regbench.load(dated, target="price", protocol="time:day").folds
    assert list(folds[-1].test) == [4, 3, 2, 1, 0]
    assert "day.weekday" in source(dated, keep="day").load().features


@pytest.mark.parametrize("library", ["arrow", "polars", "lazy polars"])
def test_other_libraries_frames_are_read_alike(houses, library):
    houses["rooms"] = houses.rooms.astype(str).astype("category")
    table = pa.table(houses)
    if library != "arrow":
        table = pl.from_arrow(table)
        table = table.lazy() if library == "lazy polars" else table
    assert is_table(table)
    assert_array_equal(source(table).load().X, source(houses).load().X)
    pair = (pa.table(houses.drop(columns="price")), houses.price)
    assert_array_equal(source(pair).load().X, source(houses).load().X)


def test_two_tables_of_one_width_have_two_names():
    first, second = ((X, X[:, 0]) for X in np.random.default_rng(0).normal(size=(2, 30, 3)))
    assert source(first).name == source(first).name != source(second).name


def test_a_frame_finds_the_results_that_format_2_stored(houses, tmp_path):
    options = RunOptions(houses, "mean", target="price", results=tmp_path, quiet=True)
    former, fresh = source(houses).former_name, plan(options).jobs[0].cell_result
    stored = replace(fresh, cell=replace(fresh.cell, dataset=former))
    Store(tmp_path).save(stored, FoldResult(0, error="made up"))
    assert plan(options).jobs[0].cell.dataset == former
    assert plan(replace(options, dataset=houses[1:])).jobs[0].cell.dataset != former


@pytest.mark.parametrize("layout", ["%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M", "%Y-%m-%dT%H:%M:00+09:00"])
def test_a_kept_date_gives_calendar_features(saved, houses, layout):
    sold = pd.Series(pd.date_range("2023-12-01", periods=30, freq="1510min")).mask(
        houses.index == 3
    )
    houses["sold"] = sold.dt.strftime(layout)
    assert any("--keep sold" in note for note in saved(houses).notes)
    dataset = saved(houses, keep="sold").load()
    assert dataset.features[-3:] == ("sold.day", "sold.weekday", "sold.hour")
    expected = [sold.dt.day, sold.dt.weekday, sold.dt.hour + sold.dt.minute / 60]
    assert_array_equal(dataset.X[:, -3:].T, expected)


def test_a_catalogue_keeps_labels_and_times_of_day(saved, houses, catalogue):
    saved(houses.assign(shop=[f"shop {i}x" for i in range(30)], at=["9:30", "14:00"] * 15))
    options = catalogue(mine={"files": ["houses.csv"], "target": "price", "keep": ["shop", "at"]})
    dataset = find_source("mine", options).load()
    assert len(dataset.schema.columns[3].labels) == 30
    assert list(dataset.X[:2, -1]) == [9.5, 14]


@pytest.mark.parametrize(
    ("options", "message"), [({}, "two ways"), ({"drop": "sold"}, "both --keep and --drop")]
)
def test_what_cannot_be_kept_is_refused(saved, houses, options, message):
    houses["sold"] = [f"01/{1 + i % 12:02}/2024" for i in range(30)]
    with pytest.raises(UsageError, match=message):
        saved(houses, keep="sold", **options).load()


def test_the_schema_gives_back_the_tables_own_columns(saved, houses):
    houses.loc[2, "area"] = houses.loc[5, "city"] = np.nan
    houses.insert(0, "state", "missing")
    dataset, rows = saved(houses).load(), [5, 2, 7]
    expected = houses.drop(columns="price").astype({"rooms": float})
    expected = expected.astype({"state": "category", "city": "category"})
    expected = expected.iloc[rows].reset_index(drop=True)
    pd.testing.assert_frame_equal(dataset.schema.frame(dataset.X[rows]), expected)
    codes = expected.assign(state=0, city=expected.city.cat.codes.replace(-1, np.nan))
    assert_array_equal(dataset.schema.codes(dataset.X[rows]), codes)
    assert dataset.schema.categorical == [0, 3]


def test_a_shipped_dataset_keeps_its_encoding():
    dataset = find_source("synthetic").load()
    assert_array_equal(dataset.schema.frame(dataset.X)[["x1", "x2"]], dataset.X)


def test_a_sparse_column_is_read_as_its_values():
    X, y = pd.get_dummies(np.arange(30) % 3, sparse=True), np.arange(30.0)
    assert np.array_equal(regbench.load((X, y), quiet=True).X, X.sparse.to_dense())


@pytest.mark.parametrize("gap", [False, True])
@pytest.mark.parametrize("dtype", ["category", object, None])
@pytest.mark.parametrize(
    "labels", [[1, 2, 10], [0.5, 2.0, 3.0], ["007", "1", "10"], [False, True, True], list("abc")]
)
def test_labels_keep_their_type(saved, houses, labels, dtype, gap):
    houses["zone"] = pd.Series([None if gap else labels[0], *(labels * 10)[1:]], dtype=dtype)
    in_csv = pd.read_csv(io.StringIO(houses.to_csv())).zone
    for each, expected in [
        (source(houses, categorical="zone"), houses.zone),
        (saved(houses.to_parquet(), "houses.parquet", categorical="zone"), houses.zone),
        (saved(houses, categorical="zone"), in_csv),
    ]:
        dataset = each.load()
        zone = dataset.schema.frame(dataset.X).zone
        assert list(zone.dropna()) == list(expected.dropna())
        assert (zone.cat.categories.inferred_type == "boolean") == (labels[0] is False)


@pytest.mark.parametrize("labels", [[11, 12, 1, 2, 3, 4], ["Nov", "Dec", "Jan", "b", "a", "c"]])
def test_time_follows_an_ordered_category(houses, labels):
    houses["month"] = pd.Categorical(labels[::-1] * 5, labels, ordered=True)
    by_month = replace(source(houses), key=KeyColumn("month", "time"))
    assert_array_equal(by_month.load().key, houses.month.cat.codes)


def test_dates_in_a_category_of_another_order_are_refused(houses):
    houses["month"] = pd.Categorical(["Jan 2020", "Feb 2020", "Mar 2020"] * 10, ordered=True)
    with pytest.raises(UsageError, match="category's order is not that of its dates"):
        replace(source(houses), key=KeyColumn("month", "time")).load()


def test_an_unnamed_index_of_ids_is_warned_of_but_repeated_row_numbers_are_not(houses):
    visits = houses.set_axis([f"P{i // 3:03}" for i in range(30)])
    assert any("--protocol group:index" in note for note in source(visits).notes)
    assert_array_equal(source(visits).load().X, source(houses).load().X)
    assert source(houses.set_axis([*range(10)] * 3)).notes == source(houses).notes
