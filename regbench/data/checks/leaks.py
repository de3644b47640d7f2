"""Ways in which shuffled folds let a model see its test rows, and what to do about each."""

import shlex
from dataclasses import dataclass


@dataclass(frozen=True)
class RepeatedRows:
    count: int
    """Rows whose features and target are those of an earlier row."""


@dataclass(frozen=True)
class RepeatedFeatures:
    count: int
    """Rows whose features are those of an earlier row, with a new target."""


@dataclass(frozen=True)
class SubjectColumn:
    column: str
    subjects: int


@dataclass(frozen=True)
class DateColumn:
    column: str


Leak = RepeatedRows | RepeatedFeatures | SubjectColumn | DateColumn


def warning(leak: Leak) -> str:
    """Describe a leak and its remedy, in two sentences."""
    match leak:
        case RepeatedRows(count):
            finding = f"{_rows_repeat(count)} an earlier row"
            risk = "A copy of a test row among the training rows"
            advice = f"remove the repeats, or keep them together with {_protocol('group')}"
        case RepeatedFeatures(count):
            finding = f"{_rows_repeat(count)} an earlier row's features, with another target"
            risk = "If they measure one subject again, shuffling them"
            advice = f"name the subject's column in {_protocol('group')}, or remove the repeats"
        case SubjectColumn(column, subjects):
            finding = f"The column {column!r} looks like the id of {subjects:,} subjects"
            risk = "Testing on subjects whose other rows were trained on"
            advice = f"to test on new ones, use {_protocol('group', column)}"
        case DateColumn(column):
            finding = f"The column {column!r} holds dates"
            risk = "If the rows form a time series, training on later ones"
            advice = f"to test on the future, use {_protocol('time', column)}"
    return f"{finding}. {risk} flatters the scores; {advice}."


def unprevented(leaks: tuple[Leak, ...], kind: str, column: str) -> tuple[Leak, ...]:
    """Return the leaks that a protocol which splits by this column does not deal with."""
    prevented = DateColumn if kind == "time" else RepeatedFeatures
    return tuple(
        leak
        for leak in leaks
        if not isinstance(leak, prevented) and getattr(leak, "column", None) != column
    )


def _rows_repeat(count: int) -> str:
    return "1 row repeats" if count == 1 else f"{count:,} rows repeat"


def _protocol(kind: str, column: str = "COLUMN") -> str:
    return "--protocol " + shlex.quote(f"{kind}:{column}")
