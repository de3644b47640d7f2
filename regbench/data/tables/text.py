"""CSV and its relatives, in any usual encoding, with any separator and any line ends."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from regbench.core.errors import UsageError
from regbench.data.archives import blocks, open_unpacked
from regbench.data.limits import MAX_COLUMNS, MAX_LINE, check_shape
from regbench.data.recipe import Recipe
from regbench.data.tables.header import find_header, head_of, naming_target
from regbench.data.tables.table import Row, Table, collect, filled, usual_length

_SEPARATORS = "\t;|, "
"""In order of precedence: a decimal comma must not pass for a separator."""
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_text(path: Path, recipe: Recipe, notes: list[str]) -> Table:
    file = path.name
    encoding, lines = _survey(path, recipe, notes)
    separators = recipe.separator or _SEPARATORS
    heads = {
        mark: head_of(_rows(file, _lines(path, encoding), mark), recipe) for mark in separators
    }
    separator = max(heads, key=lambda mark: _plausibility(mark, heads[mark], recipe))
    header = find_header(file, heads[separator], recipe, notes)
    # Excel may save every one of its 16,384 columns.
    names = header.cells[: _named(header.cells) if len(header.cells) > MAX_COLUMNS else None]
    if _has_row_names(header, heads[separator]):
        names = ["", *names]
    check_shape(file, lines - header.number, len(names))
    rows = _rows(file, _lines(path, encoding), separator, after=header.number, strict=True)
    return collect(file, names, _squared(file, rows, names, separator, notes), separator)


def _survey(path: Path, recipe: Recipe, notes: list[str]) -> tuple[str, int]:
    """The file's encoding and number of lines, found without holding it in memory."""
    with open_unpacked(path) as stream:
        start = stream.read(4096)
    declared = recipe.encoding or _wide_encoding(start)
    for encoding in [declared] if declared else ["utf-8", "cp1252", "latin-1"]:
        with suppress(UnicodeError):
            lines = _count_lines(path, encoding)
            if not declared and encoding != "utf-8":
                notes.append(f"Read as {encoding}. If names look wrong, give --encoding.")
            return encoding, lines
    raise UsageError(f"{path.name} is not valid {declared}. Give its --encoding.")


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _count_lines(path: Path, encoding: str) -> int:
    feeds = returns = 0
    with open_unpacked(path) as stream:
        for text in codecs.iterdecode(blocks(stream, f"The unpacked {path.name}"), encoding):
            if text.count("\0") > len(text) / 500 + 1:
                raise UsageError(
                    f"{path.name} is not text, an Excel workbook or Parquet. Save it as one of "
                    "those or, if it is text, give its --encoding."
                )
            feeds += text.count("\n")
            returns += text.count("\r")
            check_shape(path.name, (feeds or returns) - 1, 1)
    return feeds or returns


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with io.TextIOWrapper(open_unpacked(path), encoding) as stream:  # type: ignore[type-var]
        while line := stream.readline(MAX_LINE + 1):
            if len(line) > MAX_LINE:
                raise UsageError(
                    f"{path.name} has a line longer than the limit of {MAX_LINE:,} characters."
                )
            # A byte-order mark, the end-of-file mark of DOS, and the padding of some databases.
            yield line.lstrip("\ufeff").rstrip("\x1a").replace("\0", " ")


def _rows(
    file: str, lines: Iterable[str], separator: str, *, after: int = 0, strict: bool = False
) -> Iterator[Row]:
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
                yield Row(number, cells)
    except csv.Error:
        if strict:
            raise UsageError(
                f"{file}, row {number + 1}: a quotation mark is unpaired, or a cell is longer "
                f"than {csv.field_size_limit():,} characters. Correct that row."
            ) from None


def _plausibility(separator: str, head: list[Row], recipe: Recipe) -> tuple[bool, ...]:
    length, rows = usual_length(head)
    splits, regular = length > 1, rows > 0.9 * len(head)
    headers = ["".join(row.cells) for row in naming_target(head, recipe)]
    if separator == " ":  # "area,sale price" does not name a column "price".
        headers = [header for header in headers if set(_SEPARATORS[:-1]).isdisjoint(header)]
    return splits and bool(headers), splits and separator != " ", splits, regular


def _has_row_names(header: Row, head: list[Row]) -> bool:
    """R's `write.table` begins each row with its name, and gives that column no heading."""
    body = [row.cells for row in head if row.number > header.number]
    longer = all(len(cells) == len(header.cells) + 1 for cells in body)
    distinct = len({cells[0] for cells in body}) == len(body)
    return header.number > 0 and longer and distinct and any(cells[-1].strip() for cells in body)


def _named(names: list[str]) -> int:
    """The number of columns up to the last that has a name."""
    return max((i + 1 for i, name in enumerate(names) if name.strip()), default=0)


def _squared(
    file: str, rows: Iterable[Row], names: list[str], separator: str, notes: list[str]
) -> Iterator[Row]:
    """The rows at the header's length. Only blank cells may be cut."""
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
            yield Row(row.number, (row.cells + [""] * width)[:width])
    if short:
        notes.append(
            f"Warning: rows with too few cells: {len(short):,}, the first being row {short[0]}. "
            "Their last cells were taken as missing."
        )
