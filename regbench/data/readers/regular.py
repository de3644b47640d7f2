"""Reads the rows of a regular text file with Arrow, which is several times as fast as `csv`."""

import codecs
import csv
import re

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from regbench.data.archives import open_unpacked
from regbench.data.limits import MAX_LINE
from regbench.data.readers.lines import Lines
from regbench.data.readers.table import Cells


def regular_columns(lines: Lines, after: int, width: int, separator: str) -> list[Cells] | None:
    """Return the columns below line `after`, or None if the file must be read row by row.

    A file is regular if it is UTF-8, and each line is one row of `width` cells with plain quotes.
    """
    if codecs.lookup(lines.encoding).name != "utf-8" or separator == " " or not separator.isascii():
        return None
    with open_unpacked(lines.path) as stream:
        above = b"".join(stream.readline() for _ in range(after))
        body = stream.read().rstrip(b"\r\n")
    if len(above.splitlines()) != after or not _is_plain(body, separator):
        return None
    names = list(map(str, range(width)))
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(column_names=names, use_threads=False),
            arrow_csv.ParseOptions(delimiter=separator),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != body.count(b"\n") + 1:
        return None
    longest = [pc.max(pc.binary_length(cells)).as_py() for cells in table.columns]
    if max(longest) > csv.field_size_limit() or sum(longest) + width > MAX_LINE:
        return None
    return [pc.utf8_trim_whitespace(cells) for cells in table.columns]


def _is_plain(body: bytes, separator: str) -> bool:
    """Whether it has no stray control character, and quotes only around whole cells."""
    if b"\0" in body or b"\x1a" in body or (not body.isascii() and codecs.BOM_UTF8 in body):
        return False
    if b'"' not in body:
        return True
    mark = re.escape(separator)
    cell = rf'(?:[^"{mark}\r\n]*|"(?:[^"\r\n]|"")*")'
    pattern = rf"\A(?:{cell}(?:{mark}|\r?\n))*{cell}\z"
    return bool(pc.match_substring_regex(pa.scalar(body, pa.large_binary()), pattern).as_py())
