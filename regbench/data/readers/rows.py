"""Which rows of a table are observations."""

import shlex

import numpy as np
import pyarrow.compute as pc

from regbench.core.arrays import Indices
from regbench.core.errors import UsageError
from regbench.data.readers.numbers import (
    ANY_NUMBER,
    NO_NUMBER,
    dash_warnings,
    is_number,
    without_missing,
)
from regbench.data.readers.table import Mask, TextTable, matching
from regbench.data.recipe import Recipe

_TOTAL = r"(?:grand |sub)?(?:totals?|sum|average|mean|summe|gesamt|totale|totaal):?"
_FOOTER = 10
"""The number of rows at the end of a table that may be totals or footnotes."""


def observations(table: TextTable, recipe: Recipe, notes: list[str]) -> TextTable:
    """The table without blank rows, totals, footnotes and rows that have no target."""
    target = table.find(recipe.target)
    filled = filled_cells(table)
    footer = footer_rows(table, filled, notes)
    markers = [*NO_NUMBER, *recipe.missing]
    known = np.asarray(without_missing(table.columns[target], markers).is_valid())
    _refuse_second_header(table, target, filled > 0, known)
    if (unknown := (filled > 0) & ~footer & ~known).any():
        first = table.rows[unknown.argmax()]
        notes.append(
            f"Dropped rows without a target: {unknown.sum():,}, the first being row {first}."
        )
        notes += dash_warnings(table.names[target], table.columns[target], recipe.missing)
    if not (known & ~footer).any():
        raise UsageError(f"{table.files[0]} has no value in the column {table.names[target]!r}.")
    return table.keep(known & ~footer)


def _refuse_second_header(table: TextTable, target: int, used: Mask, known: Mask) -> None:
    """Refuse a first row of words above numbers, which holds units or more of the names."""
    rows = np.flatnonzero(used)[:2]
    if len(rows) < 2:
        return
    first, second = ([cells[row].as_py() for cells in table.columns] for row in rows)
    above_numbers = [cell for cell, below in zip(first, second, strict=True) if is_number(below)]
    words = [cell for cell in above_numbers if cell.lower() not in NO_NUMBER]
    if not words or any(map(is_number, words)):
        return
    place = table.place(rows[0])
    # The first column may be an index, whose name pandas writes in a row of its own.
    for column in range(1, len(first)):
        if first[column] and not table.names[column] and second[column]:
            raise UsageError(
                f"{place} looks like a second row of names: only it names column {column + 1}, "
                f"as {first[column]!r}. Put all the names in one row."
            )
    if known[rows[0]] and is_number(second[target]):
        units = ", ".join(repr(cell[:20]) for cell in words[:5])
        raise UsageError(
            f"{place} looks like a row of units ({units}), or a second row of names. "
            f"Delete it, or skip it with --missing {shlex.quote(first[target])}."
        )


def filled_cells(table: TextTable) -> Indices:
    """Count the cells of each row that are not empty."""
    filled = np.zeros(len(table.rows), dtype=np.intp)
    for cells in table.columns:
        filled += np.asarray(pc.not_equal(cells, ""))
    return filled


def footer_rows(table: TextTable, filled: Indices, notes: list[str]) -> Mask:
    """Find the totals and notes below a table, given its `filled_cells`."""
    used, lone = filled > 0, filled == 1
    footer = np.zeros_like(used)
    for row in np.flatnonzero(used)[: -_FOOTER - 1 : -1]:
        first = next(cells for cells in table.columns if cells[row].as_py())
        cell = first[row : row + 1]
        is_note = lone[row] and not matching(cell, ANY_NUMBER)[0]
        is_total = matching(cell, _TOTAL)[0] and pc.sum(pc.equal(first, cell[0])).as_py() == 1
        if not (is_note or is_total):
            break
        footer[row] = True
    if footer.any():
        rows = ", ".join(map(str, table.rows[footer]))
        notes.append(f"Skipped totals or notes below the table, in row {rows}.")
    return footer
