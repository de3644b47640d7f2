"""Finding the row that names the columns, below any title."""

import re
from collections.abc import Iterable, Sequence
from statistics import median_low

from regbench.core.errors import UsageError
from regbench.data.limits import MAX_COLUMNS
from regbench.data.readers.numbers import FRACTION, NO_NUMBER, is_number
from regbench.data.readers.table import TextRow, filled, key, usual_length
from regbench.data.recipe import Recipe

HEAD = 100
"""The number of rows that are examined to tell how a file is laid out."""


def head_of(rows: Iterable[TextRow], recipe: Recipe) -> list[TextRow]:
    """The first rows that are not blank, from the header on if the user has said where it is."""
    head: list[TextRow] = []
    for row in rows:
        if row.number >= (recipe.header_row or 0) and filled(row):
            head.append(row)
            if len(head) == HEAD or len(row.cells) > 10 * MAX_COLUMNS:
                break
    return head


def naming_target(head: Sequence[TextRow], recipe: Recipe) -> list[TextRow]:
    """The rows in which one of several cells is the target's name."""
    target = key(recipe.target)
    return [row for row in head if filled(row) > 1 and target in map(key, row.cells)]


def find_header(file: str, head: Sequence[TextRow], recipe: Recipe, notes: list[str]) -> TextRow:
    """The column names and their row, which is 0 if the file has none."""
    if not head:
        below = f" from row {recipe.header_row} on" if recipe.header_row else ""
        raise UsageError(f"{file} is empty{below}.")
    if recipe.header_row == 0:
        header = TextRow(0, [str(column + 1) for column in range(usual_length(head)[0])])
    elif recipe.header_row:
        header = head[0]
        if header.number != recipe.header_row and "\n" not in "".join(header.cells):
            raise UsageError(f"{file}, row {recipe.header_row} is blank. Check --header-row.")
    else:
        header = _likely_header(file, head, recipe)
        if header is not head[0]:
            notes.append(f"The header is in row {header.number}; the rows above it were skipped.")
    return TextRow(header.number, renamed(file, header.cells, recipe))


def refuse_names_above(file: str, header: TextRow, head: Sequence[TextRow]) -> None:
    """Refuse a column that is named only above the header, which would be dropped as an index."""
    above = next((row.cells for row in head if row.number == header.number - 1), [])
    if sum(1 for cell in above if cell.strip()) < 2:  # A title.
        return
    body = [row.cells for row in head if row.number > header.number and filled(row) > 1]
    for column, (upper, name) in enumerate(zip(above, header.cells, strict=False)):
        if name.strip() or not upper.strip():
            continue
        cells = [row[column] for row in body if column < len(row) and row[column].strip()]
        if len(set(cells)) < len(cells) or any(re.search(FRACTION, cell) for cell in cells):
            raise UsageError(
                f"{file} has names in two rows: only row {header.number - 1} names column "
                f"{column + 1}, as {upper!r}. Put all the names in one row or, to leave that "
                f"column out, give --header-row {header.number}."
            )


def renamed(file: str, names: list[str], recipe: Recipe) -> list[str]:
    if recipe.names and len(recipe.names) != len(names):
        raise UsageError(f"{file} has {len(names)} columns, but `names` lists {len(recipe.names)}.")
    return list(recipe.names) or names


def _likely_header(file: str, head: Sequence[TextRow], recipe: Recipe) -> TextRow:
    usual = median_low(filled(row) for row in head)
    first_full = next(row for row in head if filled(row) >= min(usual, max(2, usual - 1)))
    naming = naming_target(head, recipe)
    header = max(naming, key=filled, default=first_full)
    # A target called "3" is also a value somewhere, and so the rows above need a look too.
    for row in head[: head.index(header) + 1]:
        if row.number >= first_full.number and _only_numbers(row):
            raise _no_header(file, row)
    if naming and not is_number(recipe.target):
        return header
    is_position = recipe.target.strip().isdecimal() and float(recipe.target) <= len(header.cells)
    if header.number > first_full.number and (is_position or _reads_as_data(first_full, head)):
        raise _no_header(file, first_full)
    # Names may be numbers, as in `country,2019,2020`, and so those alone prove nothing.
    doubtful = (is_position or not naming) and not recipe.names
    if (doubtful or _has_recurring_label(header, head)) and _reads_as_data(header, head):
        raise _no_header(file, header)
    return header


def _no_header(file: str, row: TextRow) -> UsageError:
    return UsageError(
        f"{file}, row {row.number} holds numbers where names were expected. Give the row "
        "of names with --header-row, or --header-row 0 to call the columns 1, 2, 3, ..."
    )


def _reads_as_data(header: TextRow, head: Sequence[TextRow]) -> bool:
    """Return whether the header looks like data: no column of numbers has a word above it."""
    body = [row.cells for row in head if row.number > header.number]
    headings = [
        heading.strip().lower()
        for column, heading in enumerate(header.cells)
        if sum(is_number(cells[column]) for cells in body if column < len(cells)) > len(body) / 2
    ]
    words = [heading for heading in headings if heading not in NO_NUMBER]
    return bool(words) and all(map(is_number, words))


def _has_recurring_label(header: TextRow, head: Sequence[TextRow]) -> bool:
    labels = {item for item in enumerate(header.cells) if item[1] and not is_number(item[1])}
    body = (row for row in head if row.number > header.number)
    return any(not labels.isdisjoint(enumerate(row.cells)) for row in body)


def _only_numbers(row: TextRow) -> bool:
    return all(map(is_number, filter(None, map(str.strip, row.cells))))
