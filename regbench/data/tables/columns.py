"""What each column of a table is: numbers, categories, or nothing to learn from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from regbench.core.arrays import Floats, Indices
from regbench.core.errors import UsageError
from regbench.data.recipe import Recipe
from regbench.data.tables import numbers, revision
from regbench.data.tables.table import Cells, Table, matching, tidy

MAX_LEVELS = 100
"""Text with more distinct values is a category only if the user says so."""
LARGEST = float(np.finfo(np.float32).max)
"""The networks and boosters compute in single precision."""

_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__|\.\.\.\d+")
_IDENTIFIER = re.compile(r"(?i:(.*[ _.])?id|index|level_0|row( ?n\w*)?|no\.?|nr\.?|#)|.*[a-z]I[dD]")
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d\d(?:\d\d)?|\d{4}-\d\d"
    rf"|(?:\d\d?\.?[- ])?{_MONTH}[- ](?:\d\d?,? )?\d\d(?:\d\d)?"
)
DATE = rf"(?:[a-z]+,? )?(?:{_DAY})(?:[T, ]+{_TIME}.*)?"


@dataclass(frozen=True, eq=False)
class Categories:
    codes: Indices
    levels: tuple[str, ...]
    """In sorted order, a missing value being the last level."""


@dataclass(frozen=True)
class Unusable:
    reason: str


class Columns:
    """Reads some of a table's columns together, as one may show the decimal mark of another."""

    def __init__(
        self, table: Table, wanted: Iterable[int], recipe: Recipe, notes: list[str]
    ) -> None:
        self.table, self.recipe, self.notes = table, recipe, notes
        self.revision = revision.FIRST
        """The latest that altered a column which was read."""
        self.numerals = {i: numbers.examine(table.columns[i], recipe.missing) for i in wanted}
        self.marks = {n.shows for n in self.numerals.values() if n.shows and n.numeric.all()}

    def infer(self, column: int) -> Floats | Categories | Unusable:
        name, numerals = self.table.names[column], self.numerals[column]
        present = np.asarray(numerals.cells.is_valid())
        if not present.any():
            return Unusable("it is empty")
        if _UNNAMED.fullmatch(name):
            return Unusable("it has no name, like a saved index")
        if _IDENTIFIER.fullmatch(name) and _identifies_rows(numerals):
            return Unusable("it identifies rows; rename it to keep it")
        if numerals.numeric.all():
            return self.numbers(column)
        if matching(numerals.cells, f"{DATE}|{_TIME}").sum() > present.sum() / 2:
            return Unusable("it holds dates or times; add the year, month or hour as columns")
        figures, words = numerals.numeric & present, ~numerals.numeric
        varied = _distinct(numerals.cells.filter(figures)) > _distinct(numerals.cells.filter(words))
        if varied or figures.sum() >= words.sum():
            return self.numbers(column)  # Refuses, naming the first stray cell.
        if set(pc.utf8_lower(numerals.cells.drop_null().unique()).to_pylist()) <= {"true", "false"}:
            return np.where(present, matching(numerals.cells, "true"), np.nan)
        if (levels := _distinct(numerals.cells)) > min(MAX_LEVELS, len(present) / 2):
            example = numerals.cells[int(words.argmax())].as_py()[:40]
            return Unusable(
                f"it holds {levels:,} different texts, such as {example!r}; "
                "to keep it, make them plain numbers or name it in --categorical"
            )
        return self.categories(column)

    def numbers(self, column: int, *, is_target: bool = False) -> Floats:
        numerals, name = self.numerals[column], self.table.names[column]
        decimal = self._decimal(column)
        if (stray := numbers.unreadable(numerals, decimal)).any():
            others = f" (nor are {stray.sum() - 1:,} more)" if stray.sum() > 1 else ""
            way_out = "" if is_target else f", or name {name!r} in --categorical or --drop"
            if numerals.numeric[stray.argmax()]:
                others += f" with {decimal!r} as the --decimal mark"
            problem = f"is not a number{others}. Correct it, or name it in --missing{way_out}"
            raise self._refusal(column, int(stray.argmax()), problem)
        if numerals.values is None:
            self._check_units(column)
        values = numbers.parse(numerals, decimal)
        if (huge := abs(values) > LARGEST).any():
            problem = "is infinite or too large to fit. Correct it, or name it in --missing"
            raise self._refusal(column, int(huge.argmax()), problem)
        return values

    def categories(self, column: int) -> Categories:
        numerals = self.numerals[column]
        if numerals.numeric.all():
            levels, codes = np.unique(self.numbers(column), return_inverse=True)
            labels = ("missing" if np.isnan(level) else f"{level:.15g}" for level in levels)
            return Categories(codes, tuple(labels))
        markers = [*numbers.MISSING, *self.recipe.missing]
        cells = numbers.without_missing(self.table.columns[column], markers)
        spellings = cells.unique()
        texts = [text and tidy(text) for text in spellings.to_pylist()]
        order = sorted(set(texts), key=lambda text: (not text, (text or "").casefold(), text or ""))
        code = {text: position for position, text in enumerate(order)}
        codes = np.array([code[text] for text in texts])[np.asarray(pc.index_in(cells, spellings))]
        return Categories(codes, tuple(text or "missing" for text in order))

    def _decimal(self, column: int) -> str:
        numerals, separator = self.numerals[column], self.table.separator
        if self.recipe.decimal or numerals.doubtful is None:
            return self.recipe.decimal or numerals.shows or "."
        # The numbers that a workbook or Parquet stores say nothing about those it holds as text.
        if separator and len(self.marks) == 1:
            (mark,) = self.marks
            if mark not in (cell := numerals.cells[numerals.doubtful].as_py()):
                self.notes.append(
                    f"Took {cell!r} in {self.table.names[column]!r} for thousands, as other "
                    f"columns have {mark!r} as their decimal mark. If not, give --decimal."
                )
            return mark
        if separator != ";" and "," not in self.marks and numerals.values is not None:
            return "."
        problem = "may have a decimal mark or a thousands mark. Give --decimal . or --decimal ,"
        raise self._refusal(column, numerals.doubtful, f"{problem} to say which")

    def _check_units(self, column: int) -> None:
        units = numbers.units(self.numerals[column])
        kinds = units.drop_null().unique().to_pylist()
        if len(set(kinds) - {""}) > 1 or ("%" in kinds and len(kinds) > 1):
            counts = {kind: pc.sum(pc.equal(units, kind)).as_py() for kind in kinds}
            rarest = min(counts, key=counts.__getitem__)
            problem = "is in another unit than the rest of its column. Use one unit"
            raise self._refusal(column, pc.index(units, rarest).as_py(), problem)

    def _refusal(self, column: int, row: int, problem: str) -> UsageError:
        value, name = self.table.columns[column][row].as_py(), self.table.names[column]
        return UsageError(f"{self.table.place(row)}: {value[:40]!r} in column {name!r} {problem}.")


def _distinct(cells: Cells) -> int:
    return int(pc.count_distinct(cells).as_py())


def _identifies_rows(numerals: numbers.Numerals) -> bool:
    """No two rows share a value, and the values are not measurements."""
    fractions = matching(numerals.cells, r"-?\d*[.,]\d*[1-9]\d*")
    return _distinct(numerals.cells) == len(numerals.cells) and not fractions.any()
