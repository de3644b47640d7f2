"""Finding the row that names the columns, below any title."""

import re
from collections.abc import Iterable, Sequence
from statistics import median_low

from regbench.core.errors import UsageError
from regbench.data.limits import MAX_COLUMNS
from regbench.data.recipe import Recipe
from regbench.data.tables.numbers import ANY_NUMBER
from regbench.data.tables.table import Row, filled, key, usual_length

HEAD = 100
"""Rows that are examined to tell how a file is laid out."""


def head_of(rows: Iterable[Row], recipe: Recipe) -> list[Row]:
    """The first rows that are not blank, from the header on if the user has said where it is."""
    head: list[Row] = []
    for row in rows:
        if row.number >= (recipe.header_row or 0) and filled(row):
            head.append(row)
            if len(head) == HEAD or len(row.cells) > 10 * MAX_COLUMNS:
                break
    return head


def naming_target(head: Sequence[Row], recipe: Recipe) -> list[Row]:
    """The rows in which one of several cells is the target's name."""
    target = key(recipe.target)
    return [row for row in head if filled(row) > 1 and target in map(key, row.cells)]


def find_header(file: str, head: Sequence[Row], recipe: Recipe, notes: list[str]) -> Row:
    """The column names and their row, which is 0 if the file has none."""
    if not head:
        below = f" from row {recipe.header_row} on" if recipe.header_row else ""
        raise UsageError(f"{file} is empty{below}.")
    if recipe.header_row == 0:
        header = Row(0, [str(column + 1) for column in range(usual_length(head)[0])])
    elif recipe.header_row:
        header = head[0]
        if header.number != recipe.header_row and "\n" not in "".join(header.cells):
            raise UsageError(f"{file}, row {recipe.header_row} is blank. Check --header-row.")
    else:
        header = _likely_header(file, head, recipe)
        if header is not head[0]:
            notes.append(f"The header is in row {header.number}; the rows above it were skipped.")
    return Row(header.number, renamed(file, header.cells, recipe))


def renamed(file: str, names: list[str], recipe: Recipe) -> list[str]:
    if recipe.names and len(recipe.names) != len(names):
        raise UsageError(f"{file} has {len(names)} columns, but `names` lists {len(recipe.names)}.")
    return list(recipe.names) or names


def _likely_header(file: str, head: Sequence[Row], recipe: Recipe) -> Row:
    usual = median_low(filled(row) for row in head)
    first_full = next(row for row in head if filled(row) >= min(usual, max(2, usual - 1)))
    header = max(naming_target(head, recipe), key=filled, default=first_full)
    # A target called "3" is also a value somewhere, and so the rows above need a look too.
    for row in head[: head.index(header) + 1]:
        if row.number >= first_full.number and _only_numbers(row):
            raise UsageError(
                f"{file}, row {row.number} holds numbers where names were expected. Give the row "
                "of names with --header-row, or --header-row 0 to call the columns 1, 2, 3, ..."
            )
    return header


def _only_numbers(row: Row) -> bool:
    cells = filter(None, map(str.strip, row.cells))
    return all(re.fullmatch(ANY_NUMBER, cell, re.IGNORECASE) for cell in cells)
