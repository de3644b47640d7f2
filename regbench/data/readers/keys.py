"""The column that a protocol splits by, as groups or as an order in time."""

from contextlib import suppress

import numpy as np
import pyarrow.compute as pc

from regbench.core.arrays import Indices
from regbench.core.dataset import KeyColumn
from regbench.core.errors import UsageError
from regbench.data.readers.columns import Columns
from regbench.data.readers.numbers import without_missing
from regbench.data.readers.table import Mask, TextTable, matching
from regbench.data.recipe import Recipe

_DAY_AND_MONTH = r"\d\d?[-/.] ?\d\d?[-/.] ?\d\d(?:\d\d)?(?:[ T,].*)?"


def read_key(table: TextTable, key: KeyColumn, recipe: Recipe) -> Indices:
    """Groups are numbered as they first appear, and times in their order."""
    column = table.find(key.name)
    if column == table.find(recipe.target):
        raise UsageError(f"{key.name!r} is the target. Split the rows by another column.")
    cells = table.columns[column]
    blank = np.asarray(without_missing(cells, ["", *recipe.missing]).is_null())
    if blank.any():
        raise UsageError(
            f"{table.place(int(blank.argmax()))} has no {key.name!r}, which decides its fold. "
            "Fill it in, or delete the row."
        )
    if key.kind == "group":
        return np.asarray(pc.index_in(cells, cells.unique()), dtype=np.intp)
    columns = Columns(table, [column], recipe, [])
    if not columns.numerals[column].numeric.all():
        return _order_of_dates(table, column)
    if np.isnan(times := columns.numbers(column)).any():
        raise UsageError(f"{table.place(int(np.isnan(times).argmax()))} has no {key.name!r}.")
    return np.unique(times, return_inverse=True)[1]


def not_blank(table: TextTable) -> Mask:
    return np.asarray(np.any([pc.not_equal(cells, "") for cells in table.columns], axis=0))


def skipped_rows(read: TextTable, kept: TextTable) -> int:
    """Those above the last observation that are neither blank nor observations."""
    if len(read.rows) == len(kept.rows):
        return 0
    return int((not_blank(read) & (read.rows <= kept.rows[-1])).sum()) - len(kept.rows)


def _order_of_dates(table: TextTable, column: int) -> Indices:
    """Where 03/04/2024 can be read in two ways, both must put the rows in the same order."""
    from pandas import to_datetime

    cells = table.columns[column]
    distinct = cells.unique()
    texts, orders = distinct.to_pylist(), []
    two_ways = matching(distinct, _DAY_AND_MONTH).all()
    for day_first in (False, True) if two_ways else (False,):
        with suppress(ValueError, OverflowError):
            times = to_datetime(texts, format="mixed", dayfirst=day_first, utc=True)
            # pandas swaps day and month of its own accord where only that gives a date.
            leading = times.day if day_first else times.month
            as_asked = not two_ways or list(leading) == [int(t[:2].strip("-/.")) for t in texts]
            if as_asked and not times.hasnans and matching(distinct, r".*\d\d.*").all():
                orders.append(np.unique(times.asi8, return_inverse=True)[1])
    if not orders or not np.array_equal(orders[0], orders[-1]):
        raise UsageError(
            f"{table.files[0]}: the order in time of {table.names[column]!r} is unclear "
            f"({', '.join(map(repr, texts[:3]))}). Write numbers, or dates as 2024-01-31."
        )
    return np.asarray(orders[0][np.asarray(pc.index_in(cells, distinct))], dtype=np.intp)
