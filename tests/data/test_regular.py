"""Arrow reads a regular file just as the reader of single rows does."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regbench.core.errors import UsageError
from regbench.data.readers.formats import read_table
from regbench.data.recipe import Recipe

from .saving import quick

CELLS = ["1", "", " 2 ", "é", '"a,b"', '"a""b"', '""', ' "a"', '"a" ', 'a"b', '"a\nb"', '"', "\0"]


def outcome(path):
    try:
        table = read_table(path, Recipe(target="y", separator=",", header_row=1), [])
    except UsageError as refusal:
        return str(refusal)
    return [cells.to_pylist() for cells in table.columns], list(table.rows)


@settings(quick, max_examples=150)
@given(
    rows=st.lists(st.lists(st.sampled_from(CELLS), max_size=3), max_size=2),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_both_readers_agree(tmp_path, rows, end):
    path = tmp_path / "table.csv"
    path.write_bytes(end.join(["x,y", "1,2", *map(",".join, rows), "3,4", ""]).encode())
    with patch("regbench.data.readers.text.regular_columns", return_value=None):
        expected = outcome(path)
    assert outcome(path) == expected


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_an_ordinary_file_is_regular(saved, houses, monkeypatch, separator):
    monkeypatch.delattr("regbench.data.readers.text.collect")
    assert saved(houses.to_csv(sep=separator, index=False, quoting=2)).rows == 30
