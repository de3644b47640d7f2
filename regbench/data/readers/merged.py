"""Merged cells, whose value a workbook stores only in the top left one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from regbench.data.readers.numbers import is_number
from regbench.data.readers.table import TextRow, filled


class Merge(NamedTuple):
    """A merged range: rows as the spreadsheet numbers them, and columns as positions in a row."""

    top: int
    bottom: int
    left: int
    right: int


def whole_header(header: TextRow, rows: Iterable[TextRow], merges: Sequence[Merge]) -> TextRow:
    """A name for each column under a merged heading, and the header's last row."""
    crossing = [merge for merge in merges if merge.top <= header.number <= merge.bottom]
    last = max((merge.bottom for merge in crossing), default=header.number)
    cells = {row.number: row.cells for row in takewhile(lambda row: row.number <= last, rows)}
    spanned = {i for m in crossing if m.left < m.right for i in range(m.left, m.right + 1)}
    later = (row for number, row in cells.items() if number > header.number)
    below = list(takewhile(lambda row: _holds_names(row, spanned), later))
    names = list(header.cells)
    headings = {}
    for merge in crossing:
        heading = cells[merge.top][merge.left].strip()
        if not heading:
            continue
        names[merge.left] = heading
        columns = range(merge.left, min(merge.right + 1, len(names)))
        if len(columns) == 1:
            continue
        for place, column in enumerate(columns, start=1):
            if own := " ".join(row[column] for row in below).strip():
                names[column], headings[column] = own, heading
            elif place > 1:
                names[column] = f"{heading} {place}"
    uses = Counter(names)
    for column, heading in headings.items():
        if uses[names[column]] > 1:
            names[column] = f"{heading} {names[column]}"
    return TextRow(header.number + len(below), names)


def _holds_names(cells: list[str], spanned: set[int]) -> bool:
    """Return whether a row holds names. Under a spanning heading they may be numbers, as years."""
    return not any(is_number(cell) for column, cell in enumerate(cells) if column not in spanned)


def filled_down(rows: Iterable[TextRow], merges: Sequence[Merge]) -> Iterator[TextRow]:
    """Give a merged value to each row that it spans.

    Nothing is spread sideways or into a blank row, as that is how notes are laid out.
    """
    bottoms: dict[int, dict[int, int]] = {}
    for merge in merges:
        bottoms.setdefault(merge.top, {})[merge.left] = merge.bottom
    spans: dict[int, tuple[int, str]] = {}
    for row in rows:
        for column, (bottom, value) in spans.items():
            if row.number <= bottom and not row.cells[column] and filled(row):
                row.cells[column] = value
        for column, bottom in bottoms.get(row.number, {}).items():
            if row.cells[column].strip():
                spans[column] = bottom, row.cells[column]
        yield row
