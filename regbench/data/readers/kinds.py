"""What a column holds: numbers, truth values, labels, or nothing to learn from."""

import re
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pyarrow.compute as pc

from regbench.data.readers.numbers import FRACTION, Numerals
from regbench.data.readers.table import Cells, matching

MAX_LEVELS = 100
"""Text with more distinct values is a category only if the user says so."""

_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__|\.\.\.\d+")
_IDENTIFIER = re.compile(r"(?i:(.*[ _.])?id|index|level_0|row( ?n\w*)?|no\.?|nr\.?|#)|.*[a-z]I[dD]")
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d\d(?:\d\d)?|\d{4}-\d\d"
    rf"|(?:\d\d?\.?[- ])?{_MONTH}[- ](?:\d\d?,? )?\d\d(?:\d\d)?"
)
DATE = rf"(?:[a-z]+,? )?(?:{_DAY})(?:[T, ]+{_TIME}.*)?"


class Kind(Enum):
    NUMBERS = auto()
    """Perhaps with stray cells, for which the column is refused."""
    TRUTHS = auto()
    LABELS = auto()


@dataclass(frozen=True)
class Unusable:
    reason: str


def kind_of(name: str, numerals: Numerals) -> Kind | Unusable:
    present = np.asarray(numerals.cells.is_valid())
    if not present.any():
        return Unusable("it is empty")
    if _UNNAMED.fullmatch(name):
        return Unusable("it has no name, like a saved index")
    if _IDENTIFIER.fullmatch(name) and _identifies_rows(numerals):
        return Unusable("it identifies rows; rename it to keep it")
    if numerals.numeric.all():
        return Kind.NUMBERS
    if matching(numerals.cells, f"{DATE}|{_TIME}").sum() > present.sum() / 2:
        return Unusable("it holds dates or times; add the year, month or hour as columns")
    figures, words = numerals.numeric & present, ~numerals.numeric
    varied = _distinct(numerals.cells.filter(figures)) > _distinct(numerals.cells.filter(words))
    if varied or figures.sum() >= words.sum():
        return Kind.NUMBERS
    if set(pc.utf8_lower(numerals.cells.drop_null().unique()).to_pylist()) <= {"true", "false"}:
        return Kind.TRUTHS
    if (levels := _distinct(numerals.cells)) > min(MAX_LEVELS, len(present) / 2):
        example = numerals.cells[int(words.argmax())].as_py()[:40]
        return Unusable(
            f"it holds {levels:,} different texts, such as {example!r}; "
            "to keep it, make them plain numbers or name it in --categorical"
        )
    return Kind.LABELS


def _distinct(cells: Cells) -> int:
    return int(pc.count_distinct(cells).as_py())


def _identifies_rows(numerals: Numerals) -> bool:
    """No two rows share a value, and the values are not measurements."""
    fractions = matching(numerals.cells, FRACTION)
    return _distinct(numerals.cells) == len(numerals.cells) and not fractions.any()
