"""A user's own folds: a table with the columns `fold`, `row` and `part`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regbench.core.arrays import Indices
from regbench.core.errors import UsageError
from regbench.data.readers.formats import read_table
from regbench.data.readers.keys import not_blank
from regbench.data.readers.table import TextTable, matching
from regbench.data.recipe import Recipe

PARTS = ("train", "validation", "test")


@dataclass(frozen=True, eq=False)
class SplitsFile:
    """A file of splits. Each array has one item for each of the table's lines."""

    table: TextTable
    folds: Indices
    rows: Indices
    parts: Indices
    """Each line's part, as a position in `PARTS`."""

    @classmethod
    def read(cls, path: Path) -> "SplitsFile":
        table = read_table(path, Recipe(target="part"), [])
        table = table.keep(not_blank(table))
        folds, rows = _whole_numbers(table, "fold"), _whole_numbers(table, "row")
        _check(table, "part", "|".join(PARTS), "train, validation or test")
        parts = pc.index_in(pc.utf8_lower(table.columns[table.find("part")]), pa.array(PARTS))
        return cls(table, folds, rows, np.asarray(parts, dtype=np.intp))

    @property
    def count(self) -> int:
        return len(np.unique(self.folds))

    def splits(self, dataset: str, rows: int) -> Iterator[tuple[Indices, Indices, Indices]]:
        """Yield the folds in the order of their numbers, each part's rows in the order given."""
        if (beyond := self.rows >= rows).any():
            line = int(beyond.argmax())
            raise UsageError(
                f"{self.table.place(line)}: there is no row {self.rows[line]}. "
                f"Those of {dataset} are numbered from 0 to {rows - 1}."
            )
        for fold in np.unique(self.folds):
            lines = np.flatnonzero(self.folds == fold)
            self._refuse_repeats(lines)
            parts = [self.rows[lines[self.parts[lines] == n]] for n in range(len(PARTS))]
            for name, part in zip(PARTS, parts, strict=True):
                if not len(part):
                    raise UsageError(
                        f"{self.table.place(lines[0])}: fold {fold}, which starts here, has no "
                        f"{name} rows. Every fold needs all three parts."
                    )
            yield parts[0], parts[1], parts[2]

    def _refuse_repeats(self, lines: Indices) -> None:
        _, firsts = np.unique(self.rows[lines], return_index=True)
        if len(firsts) < len(lines):
            again = np.delete(lines, firsts)[0]
            first = lines[(self.rows[lines] == self.rows[again]).argmax()]
            raise UsageError(
                f"{self.table.place(again)}: fold {self.folds[again]} already has row "
                f"{self.rows[again]} in its {PARTS[self.parts[first]]} part. List it once."
            )


def _whole_numbers(table: TextTable, name: str) -> Indices:
    _check(table, name, r"[0-9]{1,15}(?:[.,]0+)?", "a whole number from 0")
    digits = pc.replace_substring_regex(table.columns[table.find(name)], "[.,].*", "")
    return np.asarray(digits.cast(pa.int64()), dtype=np.intp)


def _check(table: TextTable, name: str, pattern: str, wanted: str) -> None:
    cells = table.columns[table.find(name)]
    if not (fits := matching(cells, pattern)).all():
        line = int(fits.argmin())
        raise UsageError(
            f"{table.place(line)}: the {name} is {cells[line].as_py()!r}, not {wanted}."
        )
