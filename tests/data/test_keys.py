"""Groups and times are the same however they are spelled, or the spelling is refused."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from regbench.core.dataset import KeyColumn
from regbench.core.errors import UsageError
from regbench.protocols import find_protocol
from regbench.runner.splitting import SplitData


@pytest.fixture
def keys(saved, houses):
    def keys(kind, cells):
        frame = houses.sample(max(30, len(cells)), replace=True, random_state=0)
        source = saved(frame.assign(key=np.resize(cells, len(frame))))
        return list(replace(source, key=KeyColumn("key", kind)).load().key[: len(cells)])

    return keys


@pytest.mark.parametrize(
    "spellings",
    [
        ["7", "7.0", "007", "7,00", "'7", "#7", '="007"'],
        ["1007", "1,007", "1.007e+03"],
        ["P07", "p07", "P-07", "P 7", "P07\u200b"],
        ["Ann Lee", "Ann  Lee", "ann\u00a0lee"],
        ["José", "Jose\u0301", "Jose"],
        ["2024-01-31", "2024-01-31 00:00:00"],
    ],
)
def test_the_spellings_of_an_id_are_one_group(keys, spellings):
    assert keys("group", [*spellings, "other"]) == [0] * len(spellings) + [1]


def test_different_ids_stay_apart(keys):
    ids = ["1", "-1", "1-12", "11-2", "A+", "A-", "A", "1e3", "1000", str(2**60), str(2**60 + 1)]
    assert keys("group", ids) == list(range(len(ids)))


def months(start, layout, count=60):
    return list(
        (pd.date_range(start, periods=count, freq="MS") + pd.Timedelta(days=14)).strftime(layout)
    )


@pytest.mark.parametrize("start", ["1972", "1997", "2009"])
@pytest.mark.parametrize(
    "layout", ["%Y-%m-%d", "%m/%d/%y", "%d.%m.%y", "%a %d/%m/%Y", "%Y%m", "%Y.%m", "%m/%Y", "%b %Y"]
)
def test_dates_are_put_in_order(keys, start, layout):
    assert keys("time", months(start, layout)) == list(range(60))


@pytest.mark.parametrize(
    "cells",
    [
        *(
            months("2013", layout)
            for layout in ["%m.%Y", "%m%Y", "%d%m%Y", "%m%d%y", "%b-%y", "%y-%m-%d"]
        ),
        [str(float(cell)) for cell in months("2018", "%m.%Y")],
        [f"{year}.{month}" for year in (2013, 2014) for month in range(1, 13)],
        months("1966", "%m/%d/%y"),
        months("1997", "%y%m%d"),
        months("1997", "%y%m"),
        months("1997", "%y"),
        ["30.01", "31.01", "01.02"],
        ["2024-01-01", "03/04/2024", "04/03/2024"],
    ],
    ids=lambda cells: cells[1],
)
def test_an_ambiguous_spelling_is_refused_by_name(keys, cells):
    with pytest.raises(UsageError, match="order in time of 'key' is unclear") as refusal:
        keys("time", cells)
    assert any(repr(cell) in str(refusal.value) for cell in cells)


@pytest.mark.parametrize("layout", ["%d %m %Y", "%m %d %Y", "%d %m %Y %H:%M"])
def test_spaces_may_part_the_day_and_the_month(keys, layout):
    days = pd.date_range("2019-01-01", periods=40, freq="5D")
    assert keys("time", list(days.strftime(layout))) == list(range(40))


@pytest.mark.parametrize(
    "numbers",
    [range(1, 200), range(41001, 41100), np.arange(2013, 2020, 0.25), [0, 7, 14, 30, 60, 90]],
)
def test_plain_numbers_are_times(keys, numbers):
    assert keys("time", list(numbers)) == list(range(len(numbers)))


def test_each_blocks_first_and_last_time_is_told(saved, houses):
    source = saved(houses.assign(month=months("2020", "%b %Y", 30))[::-1])
    assert SplitData.of(source, find_protocol("time:month")).notes[-5] == (
        "Fold 0 trains on Jan 2020 to Apr 2020, validates on May 2020 to May 2020 "
        "and tests on Jun 2020 to Oct 2020."
    )


@pytest.mark.parametrize(
    ("period", "layout"),
    [("W", "%G-W%V"), ("W", None), ("M", "%YM%m"), ("Q", "Q%q %Y"), ("Q", "%Y-Q%q")],
)
def test_weeks_months_and_quarters_are_put_in_order(keys, period, layout):
    periods = pd.period_range("2020-11-30", periods=30, freq=period)[::-1]
    assert keys("time", list(periods.strftime(layout))) == list(range(30))[::-1]
