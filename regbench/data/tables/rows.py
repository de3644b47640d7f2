"""Which rows of a table are observations."""

import numpy as np
import pyarrow.compute as pc

from regbench.core.errors import UsageError
from regbench.data.recipe import Recipe
from regbench.data.tables.numbers import ANY_NUMBER, MISSING, MISSING_NUMBER, without_missing
from regbench.data.tables.table import Mask, Table, matching

_TOTAL = r"(?:grand |sub)?(?:totals?|sum|average|mean|summe|gesamt|totale|totaal):?"
_FOOTER = 10
"""Rows at the end of a table that may be totals or footnotes."""


def observations(table: Table, recipe: Recipe, notes: list[str]) -> Table:
    """The table without blank rows, totals, footnotes and rows that have no target."""
    target = table.find(recipe.target)
    filled = np.zeros(len(table.rows), dtype=int)
    for cells in table.columns:
        filled += np.asarray(pc.not_equal(cells, ""))
    footer = _footer(table, filled > 0, filled == 1)
    if footer.any():
        rows = ", ".join(map(str, table.rows[footer]))
        notes.append(f"Skipped totals or notes below the table, in row {rows}.")
    markers = [*MISSING, *MISSING_NUMBER, *recipe.missing]
    known = np.asarray(without_missing(table.columns[target], markers).is_valid())
    if (unknown := (filled > 0) & ~footer & ~known).any():
        first = table.rows[unknown.argmax()]
        notes.append(
            f"Dropped rows without a target: {unknown.sum():,}, the first being row {first}."
        )
    if not (known & ~footer).any():
        raise UsageError(f"{table.files[0]} has no value in the column {table.names[target]!r}.")
    return table.keep(known & ~footer)


def _footer(table: Table, used: Mask, lone: Mask) -> Mask:
    footer = np.zeros_like(used)
    for row in np.flatnonzero(used)[: -_FOOTER - 1 : -1]:
        first = next(cells for cells in table.columns if cells[row].as_py())
        cell = first[row : row + 1]
        is_note = lone[row] and not matching(cell, ANY_NUMBER)[0]
        is_total = matching(cell, _TOTAL)[0] and pc.sum(pc.equal(first, cell[0])).as_py() == 1
        if not (is_note or is_total):
            break
        footer[row] = True
    return footer
