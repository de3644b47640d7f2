"""CSV and its relatives, with any separator."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from regbench.core.errors import UsageError
from regbench.data.limits import MAX_COLUMNS, check_shape
from regbench.data.readers.arff import is_arff, read_arff
from regbench.data.readers.header import find_header, head_of, naming_target, refuse_names_above
from regbench.data.readers.lines import open_lines
from regbench.data.readers.regular import regular_columns
from regbench.data.readers.table import (
    TextRow,
    TextTable,
    collect,
    filled,
    make_table,
    usual_length,
)
from regbench.data.recipe import Recipe

_SEPARATORS = "\t;|, "
"""The separators in order of precedence, so that a decimal comma does not pass for one."""


def read_text(path: Path, recipe: Recipe, notes: list[str]) -> TextTable:
    file = path.name
    lines = open_lines(path, recipe.encoding, notes)
    if recipe.header_row is None and is_arff(lines):
        return read_arff(file, lines, recipe)
    separators = recipe.separator or _SEPARATORS
    heads = {mark: head_of(_rows(file, lines, mark), recipe) for mark in separators}
    separator = max(heads, key=lambda mark: _plausibility(mark, heads[mark], recipe))
    head = heads[separator]
    commented = separator == " " and _has_commented_header(head, recipe)
    if commented:
        head = _uncommented(head)
    header = find_header(file, head, recipe, notes)
    refuse_names_above(file, header, head)
    # Excel may save every one of its 16,384 columns.
    names = header.cells[: _named(header.cells) if len(header.cells) > MAX_COLUMNS else None]
    if _has_row_names(header, head):
        names = ["", *names]
    check_shape(file, lines.count - header.number, len(names))
    if columns := regular_columns(lines, header.number, len(names), separator):
        check_shape(file, len(columns[0]), len(names))
        numbers = np.arange(len(columns[0])) + header.number + 1
        return make_table(file, names, columns, numbers, separator)
    rows = _rows(file, lines, separator, after=header.number, strict=True)
    if commented:
        rows = (row for row in rows if not _is_comment(row))
    return collect(file, names, _squared(file, rows, names, separator, notes), separator)


def _is_comment(row: TextRow) -> bool:
    return row.cells[0] == "#"


def _has_commented_header(head: list[TextRow], recipe: Recipe) -> bool:
    """Return whether the header is a comment, as in the `# a b y` of NumPy's `savetxt`."""
    comments = list(takewhile(_is_comment, head))
    if not comments or recipe.header_row == 0:
        return False
    data = head[len(comments) :]
    names_follow = bool(naming_target(data[:1], recipe))
    return not names_follow and len(comments[-1].cells) == usual_length(data)[0] + 1


def _uncommented(head: list[TextRow]) -> list[TextRow]:
    """The last comment above the data as a header, and the data."""
    header = list(takewhile(_is_comment, head))[-1]
    return [
        TextRow(header.number, header.cells[1:]),
        *(row for row in head if not _is_comment(row)),
    ]


def _rows(
    file: str, lines: Iterable[str], separator: str, *, after: int = 0, strict: bool = False
) -> Iterator[TextRow]:
    lines = islice(lines, after, None)
    if separator == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    padding = re.compile(rf'" +(?={re.escape(separator)}|$)')
    lines = (padding.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    number = after
    try:
        for cells in reader:
            number = after + reader.line_num
            if cells:
                yield TextRow(number, cells)
    except csv.Error:
        if strict:
            raise UsageError(
                f"{file}, row {number + 1}: a quotation mark is unpaired, or a cell is longer "
                f"than {csv.field_size_limit():,} characters. Correct that row."
            ) from None


class _Plausibility(NamedTuple):
    """The evidence for a separator, strongest first."""

    names_the_target: bool
    is_no_space: bool
    splits: bool
    is_regular: bool


def _plausibility(separator: str, head: list[TextRow], recipe: Recipe) -> _Plausibility:
    length, rows = usual_length(head)
    splits, regular = length > 1, rows > 0.9 * len(head)
    headers = ["".join(row.cells) for row in naming_target(head, recipe)]
    if separator == " ":  # "area,sale price" does not name a column "price".
        headers = [header for header in headers if set(_SEPARATORS[:-1]).isdisjoint(header)]
    return _Plausibility(splits and bool(headers), splits and separator != " ", splits, regular)


def _has_row_names(header: TextRow, head: list[TextRow]) -> bool:
    """Return whether each row starts with a name that has no heading, as R's `write.table` does."""
    body = [row.cells for row in head if row.number > header.number]
    longer = all(len(cells) == len(header.cells) + 1 for cells in body)
    distinct = len({cells[0] for cells in body}) == len(body)
    return header.number > 0 and longer and distinct and any(cells[-1].strip() for cells in body)


def _named(names: list[str]) -> int:
    """The number of columns up to the last that has a name."""
    return max((i + 1 for i, name in enumerate(names) if name.strip()), default=0)


def _squared(
    file: str, rows: Iterable[TextRow], names: list[str], separator: str, notes: list[str]
) -> Iterator[TextRow]:
    """Yield the rows, padded or cut to the header's length. Only blank cells may be cut."""
    width, named = len(names), _named(names)
    short = []
    for row in rows:
        if len(row.cells) == width:
            yield row
        elif filled(row):
            lacks_cells = len(row.cells) < named and filled(row) > 1
            if "".join(row.cells[width:]).strip() or (lacks_cells and separator == " "):
                raise UsageError(
                    f"{file}, row {row.number} has {len(row.cells)} cells, but there are {width} "
                    f"columns. Correct that row, or check --separator (taken as {separator!r})."
                )
            if lacks_cells:
                short.append(row.number)
            yield TextRow(row.number, (row.cells + [""] * width)[:width])
    if short:
        notes.append(
            f"Warning: rows with too few cells: {len(short):,}, the first being row {short[0]}. "
            "Their last cells were taken as missing."
        )
