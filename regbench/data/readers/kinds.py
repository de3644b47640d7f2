"""What a column holds: numbers, truth values, labels, or nothing to learn from."""

import re
import shlex
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pyarrow.compute as pc

from regbench.core.syntax import quoted
from regbench.data.readers.numbers import FRACTION, Numerals
from regbench.data.readers.table import Cells, matching

MAX_LEVELS = 100
"""The most distinct values with which text is a category, unless the user says that it is one."""

_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__|\.\.\.\d+")
_IDENTIFIER = re.compile(r"(?i:(.*[ _.])?id|index|level_0|row( ?n\w*)?|no\.?|nr\.?|#)|.*[a-z]I[dD]")
TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d\d(?:\d\d)?|\d{4}-\d\d"
    rf"|(?:\d\d?\.?[- ])?{_MONTH}[- ](?:\d\d?,? )?\d\d(?:\d\d)?"
)
DATE = rf"(?:[a-z]+,? )?(?:{_DAY})(?:[T, ]+{TIME}.*)?"


class Kind(Enum):
    NUMBERS = auto()
    """Numbers, perhaps with stray cells, for which the column is refused."""
    TRUTHS = auto()
    LABELS = auto()
    DATES = auto()


@dataclass(frozen=True)
class Unusable:
    reason: str
    kept_as: Kind | None = None
    """What it becomes under `--keep`."""

    def explained(self, name: str) -> str:
        """Return the reason, with the option that keeps the column if one does."""
        if self.kept_as is None or not name:
            return self.reason
        return f"{self.reason}; --keep {shlex.quote(quoted(name))} {_KEPT[self.kept_as]}"


_KEPT = {
    Kind.NUMBERS: "keeps it",
    Kind.TRUTHS: "keeps it",
    Kind.LABELS: "makes it a category",
    Kind.DATES: "turns it into calendar features",
}


def kind_of(name: str, numerals: Numerals) -> Kind | Unusable:
    present = np.asarray(numerals.cells.is_valid())
    if not present.any():
        return Unusable("it is empty")
    kind = _contents(numerals)
    if _UNNAMED.fullmatch(name):
        return left_out(kind, "it has no name, like a saved index")
    if _IDENTIFIER.fullmatch(name) and _identifies_rows(numerals):
        return left_out(kind, "it identifies rows")
    return kind


def left_out(kind: Kind | Unusable, reason: str) -> Unusable:
    return Unusable(reason, kind.kept_as if isinstance(kind, Unusable) else kind)


def _contents(numerals: Numerals) -> Kind | Unusable:
    present = np.asarray(numerals.cells.is_valid())
    if numerals.numeric.all():
        return Kind.NUMBERS
    if matching(numerals.cells, f"{DATE}|{TIME}").sum() > present.sum() / 2:
        return Unusable("it holds dates or times", Kind.DATES)
    figures, words = numerals.numeric & present, ~numerals.numeric
    varied = _distinct(numerals.cells.filter(figures)) > _distinct(numerals.cells.filter(words))
    if varied or figures.sum() >= words.sum():
        return Kind.NUMBERS
    if set(pc.utf8_lower(numerals.cells.drop_null().unique()).to_pylist()) <= {"true", "false"}:
        return Kind.TRUTHS
    if (levels := _distinct(numerals.cells)) > min(MAX_LEVELS, len(present) / 2):
        example = numerals.cells[int(words.argmax())].as_py()[:40]
        return Unusable(f"it holds {levels:,} different texts, such as {example!r}", Kind.LABELS)
    return Kind.LABELS


def _distinct(cells: Cells) -> int:
    return int(pc.count_distinct(cells).as_py())


def _identifies_rows(numerals: Numerals) -> bool:
    """Return whether no two rows share a value, and the values are not measurements."""
    fractions = matching(numerals.cells, FRACTION)
    return _distinct(numerals.cells) == len(numerals.cells) and not fractions.any()
