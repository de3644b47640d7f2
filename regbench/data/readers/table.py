"""A table of text cells, whatever kind of file it came from."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from regbench.core.arrays import Indices
from regbench.core.errors import UsageError, unknown
from regbench.data.limits import check_shape
from regbench.data.readers.revision import FIRST

Cells = Any
"""One column as a pyarrow ChunkedArray of strings: a fraction of the memory of Python's."""
Mask = NDArray[np.bool_]

_BATCH_CELLS = 2**18


class TextRow(NamedTuple):
    number: int
    """The row's number, as an editor or a spreadsheet shows it."""
    cells: list[str]


@dataclass(frozen=True, eq=False)
class TextTable:
    names: tuple[str, ...]
    columns: tuple[Cells, ...]
    rows: Indices
    """Each row's number in its file."""
    files: NDArray[np.object_]
    """Each row's file."""
    separator: str | None
    """The separator, or None for a workbook or Parquet, which store numbers as numbers."""
    categorical: frozenset[int] = frozenset()
    """The columns that the file itself declares to be categories."""
    revision: int = FIRST
    """The latest revision of the reader that changed how such a file is read."""
    texts: frozenset[int] = frozenset()
    """The columns that the file declares to be text, even if they look like numbers."""
    orders: Mapping[int, Cells] = field(default_factory=dict)
    """The labels of each ordered category, in their order."""

    def place(self, row: int) -> str:
        return f"{self.files[row]}, row {self.rows[row]}"

    def keep(self, rows: Mask) -> "TextTable":
        if rows.all():
            return self
        columns = tuple(cells.filter(pa.array(rows)) for cells in self.columns)
        return replace(self, columns=columns, rows=self.rows[rows], files=self.files[rows])

    def find(self, name: str) -> int:
        """A column's position. Spaces and letter case count only where they tell two apart."""
        matches = [i for i, own in enumerate(self.names) if own == tidy(name)]
        matches = matches or [i for i, own in enumerate(self.names) if key(own) == key(name) != ""]
        if not matches:
            raise UsageError(
                f"{self.files[0]}: {unknown('column', name, filter(None, self.names))}"
            )
        if len(matches) > 1:
            positions = " and ".join(str(i + 1) for i in matches[:5])
            raise UsageError(
                f"{self.files[0]}: columns {positions} are all called {name!r}. Rename all but one."
            )
        return matches[0]


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("\ufeff", "").split())


@lru_cache(maxsize=2**14)
def key(name: str) -> str:
    """What is left of a name without letter case, spaces, underscores and NumPy's leading #."""
    return tidy(name).removeprefix("#").casefold().replace(" ", "").replace("_", "")


def as_text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return "" if cell is None else str(cell)


def filled(row: TextRow) -> int:
    return sum(1 for cell in row.cells if cell.strip())


def usual_length(rows: Iterable[TextRow]) -> tuple[int, int]:
    """The commonest number of cells in a row, and how many rows have it."""
    lengths = Counter(len(row.cells) for row in rows)
    return max(lengths.items(), key=lambda item: item[::-1], default=(0, 0))


def matching(cells: Cells, pattern: str) -> Mask:
    """Which cells match as a whole, in any letter case. A null does not."""
    matches = pc.match_substring_regex(cells, f"^(?:{pattern})$", ignore_case=True)
    return np.asarray(pc.fill_null(matches, False))


def make_table(
    file: str, names: Sequence[str], columns: Sequence[Cells], rows: Indices, separator: str | None
) -> TextTable:
    if not len(rows):
        raise UsageError(f"{file} has no rows of data.")
    files = np.broadcast_to(np.array(file, dtype=object), len(rows))
    return TextTable(tuple(map(tidy, names)), tuple(columns), rows, files, separator)


def collect(
    file: str, names: Sequence[str], rows: Iterator[TextRow], separator: str | None
) -> TextTable:
    """Packs rows, each as long as `names`, into columns a batch at a time."""
    check_shape(file, 0, len(names))
    chunks: list[list[Cells]] = [[] for _ in names]
    numbers: list[int] = []
    while batch := list(islice(rows, _BATCH_CELLS // len(names))):
        numbers += [row.number for row in batch]
        check_shape(file, len(numbers), len(names))
        transposed = zip(*(row.cells for row in batch), strict=True)
        for column, cells in zip(chunks, transposed, strict=True):
            column.append(pc.utf8_trim_whitespace(pa.array(cells, pa.string())))
    columns = [pa.chunked_array(column, pa.string()) for column in chunks]
    return make_table(file, names, columns, np.array(numbers), separator)


def stack(tables: Sequence[TextTable]) -> TextTable:
    """The rows of each table in turn."""
    first = tables[0]
    for table in tables[1:]:
        if list(map(key, table.names)) != list(map(key, first.names)):
            raise UsageError(f"{first.files[0]} and {table.files[0]} need the same columns.")
    columns = [
        pa.chunked_array([chunk for part in parts for chunk in part.chunks], pa.string())
        for parts in zip(*(table.columns for table in tables), strict=True)
    ]
    rows = np.concatenate([table.rows for table in tables])
    files = np.concatenate([table.files for table in tables])
    revision = max(table.revision for table in tables)
    return replace(first, columns=tuple(columns), rows=rows, files=files, revision=revision)
