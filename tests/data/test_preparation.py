"""The keys of a catalogue's entry that add a column, choose rows or transform the target."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from regbench.core.errors import UsageError
from regbench.data.sources import find_source


@pytest.fixture
def load(houses, catalogue, tmp_path):
    houses[:12].to_csv(tmp_path / "old.csv", index=False)
    houses[12:].to_csv(tmp_path / "new.csv", index=False)

    def load(**keys):
        entry = {"files": ["old.csv", "new.csv"], "target": "price", **keys}
        return find_source("flats", catalogue(flats=entry)).load()

    return load


def test_the_keys_do_what_pandas_does(houses, load):
    ages = {"name": "age", "labels": ["old", "new"]}
    dataset = load(file_column=ages, skip_rows=2, shuffles=[42, 7], log_target=True)
    expected = houses.assign(age=["old"] * 12 + ["new"] * 18)[2:]
    expected = expected.sample(frac=1, random_state=42).sample(frac=1, random_state=7)
    assert_array_equal(dataset.y, np.log(expected.price))
    assert list(dataset.schema.frame(dataset.X).age) == list(expected.age)


def test_only_the_first_row_of_each_value_stays_and_blanks_are_no_value(houses, load, tmp_path):
    parcels = [*"abcabc", "", "", *"defghijklmnopqrstuvwxy"]
    houses.assign(parcel=parcels).to_csv(tmp_path / "sales.csv", index=False)
    dataset = load(files=["sales.csv"], first_of_each="parcel", drop="parcel")
    assert_array_equal(dataset.y, pd.concat([houses[:3], houses[6:]]).price)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"file_column": {"name": "age", "labels": "old"}}, "one label for each file: 2, not 1"),
        ({"file_column": {"name": "City", "labels": ["a", "b"]}}, "already has a column 'City'"),
        ({"skip_rows": 30}, "leaves none of its 30 rows"),
        ({"first_of_each": "cty"}, "city"),
        ({"files": ["debts.csv"], "log_target": True}, "needs a positive target, but one is -5"),
    ],
)
def test_a_key_that_cannot_apply_is_refused(houses, load, tmp_path, keys, message):
    houses.assign(price=range(-5, 25)).to_csv(tmp_path / "debts.csv", index=False)
    with pytest.raises(UsageError, match=message):
        load(**keys)
