"""Numbers as they are written around the world, and which of 1.234 and 1,234 is which."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regbench.core.arrays import Floats
from regbench.data.readers.table import Cells, Mask, matching

MISSING = ("", "na", "n/a", "nan", "-nan", "null", "#n/a", "<na>", "nat", "\\n")
MISSING_NUMBER = ("none", "?", ".", "-", "--", "–", "—")
"""Markers that mean a gap among numbers. Among text they may be categories."""
ERRORS = (
    *("#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!"),
    *("#nv", "#wert!", "#bezug!", "#zahl!", "#valeur!", "#nombre!", "#¡div/0!", "#¡valor!"),
)
"""What a spreadsheet saves for a formula that failed, in English, German, French and Spanish."""
NO_NUMBER = (*MISSING, *MISSING_NUMBER, *ERRORS)

_OTHER_MARK = {".": ",", ",": "."}
_SPACE = "[ '\u2019\u00a0\u2009\u202f]"
_UNIT = "[$€£¥₹%]"
_CURRENCY = "[$€£¥₹]"
_ACCOUNTING_ZERO = rf"{_CURRENCY}{_SPACE}*[-–]|[-–]{_SPACE}*{_CURRENCY}"
_EITHER_WAY = r"[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,eE]*"


def _digits(decimal: str) -> str:
    point, group = re.escape(decimal), f"(?:{re.escape(_OTHER_MARK[decimal])}|{_SPACE})"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}})"
    return rf"(?:{whole}(?:{point}\d*)?|{point}\d+)(?:e[-+]?\d+)?"


def _number(decimal: str) -> str:
    digits = _digits(decimal)
    amount = rf"(?:{_UNIT}{_SPACE}?)?{digits}(?:{_SPACE}?{_UNIT})?"
    return (
        rf"'?[-+−]?{amount}|{_UNIT}{_SPACE}?[-−]{digits}|\({amount}\)|{amount}-"
        r"|[-+−]?(?:inf|infinity|∞)"
    )


def _accounting(decimal: str) -> str:
    """Excel's accounting format: a dash for zero, and the currency set apart from the digits."""
    digits = _digits(decimal)
    return (
        rf"{_ACCOUNTING_ZERO}|{_CURRENCY}{_SPACE}*\({digits}\)|\({digits}\){_SPACE}*{_CURRENCY}"
        rf"|-?{_CURRENCY}{_SPACE}{{2,}}{digits}"
    )


NUMBER = {mark: f"{_number(mark)}|{_accounting(mark)}" for mark in _OTHER_MARK}
"""The pattern of a number, for each decimal mark."""
ANY_NUMBER = "|".join(NUMBER.values())
FRACTION = r"-?\d*[.,]\d*[1-9]\d*"


@dataclass(frozen=True, eq=False)
class Numerals:
    """A column's cells, examined for numbers."""

    cells: Cells
    """The cells, with a null for each gap."""
    numeric: Mask
    """Cells that are missing, or a number with one decimal mark or the other."""
    shows: str | None
    """The decimal mark that the column's own cells give away."""
    doubtful: int | None
    """The first cell such as 1,234, where no other cell shows what its mark means."""
    values: Floats | None = None
    """The values, if every cell is a plain number and so has been read already."""


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(ANY_NUMBER, cell.strip(), re.IGNORECASE))


def without_missing(cells: Cells, markers: Iterable[str]) -> Cells:
    spellings = [spelling for marker in markers for spelling in _spellings(marker.strip().lower())]
    missing = pc.is_in(pc.utf8_lower(cells), pa.array(spellings, pa.string()))
    return pc.if_else(missing, None, cells) if pc.any(missing).as_py() else cells


def examine(cells: Cells, markers: Sequence[str]) -> Numerals:
    values = None if markers else _plain_numbers(cells)
    if values is None:
        cells = without_missing(cells, [*NO_NUMBER, *markers])
        values = _plain_numbers(cells)
    if values is not None:  # The usual case, settled without matching every cell to a pattern.
        everywhere, start = np.ones(len(cells), dtype=bool), cells[:100]
        if (_contains(start, ".") & ~matching(start, _EITHER_WAY)).any():
            return Numerals(cells, everywhere, ".", None, values)
        if not _contains(cells, ".").any():
            return Numerals(cells, everywhere, None, None, values)
    fits = {mark: matching(cells, pattern) for mark, pattern in NUMBER.items()}
    numeric = fits["."] | fits[","] | np.asarray(cells.is_null())
    votes = {mark: int((fits[mark] & ~fits[other]).sum()) for mark, other in _OTHER_MARK.items()}
    shows = max(votes, key=votes.__getitem__) if any(votes.values()) else None
    doubtful = fits["."] & fits[","] & matching(cells, _EITHER_WAY)
    for mark in _OTHER_MARK:
        if ((has_mark := _contains(cells, mark)) & numeric & ~doubtful).any():
            doubtful &= ~has_mark
    if doubtful.any():
        return Numerals(cells, numeric, None, int(doubtful.argmax()), values)
    return Numerals(cells, numeric, shows, None, values)


def _plain_numbers(cells: Cells) -> Floats | None:
    """Return the values if every cell is a null or a number as Python writes it."""
    with suppress(pa.ArrowInvalid):
        cells[:100].cast(pa.float64())  # Arrow is slow to fail on a long column.
        values: Floats = np.asarray(cells.cast(pa.float64()))
        if np.isnan(values).sum() == cells.null_count:
            return values
    return None


def dash_warnings(name: str, cells: Cells, markers: Sequence[str]) -> list[str]:
    """Warn of dashes among amounts, where accounting's zero looks like the mark of a gap."""
    dashes = pc.sum(pc.equal(cells, "-")).as_py()
    if not dashes or "-" in markers:
        return []
    if not matching(cells, rf".*{_CURRENCY}.*|\(.*\d\)|.*\d[.,]\d{{3}}[.,]\d+").any():
        return []
    return [
        f"Warning: dashes among the amounts of {name!r} were taken as missing: {dashes:,}. "
        "If they mean zero, write 0; if not, give --missing -."
    ]


def unreadable(numerals: Numerals, decimal: str) -> Mask:
    """The cells that are neither missing nor a number with this decimal mark."""
    if numerals.values is not None and decimal == ".":
        return ~numerals.numeric
    present: Mask = np.asarray(numerals.cells.is_valid())
    return present & ~matching(numerals.cells, NUMBER[decimal])


def units(numerals: Numerals) -> Cells:
    """Each number's currency or per cent sign, or the empty text."""
    return pc.replace_substring_regex(numerals.cells, f"[^{_UNIT[1:]}+", "")


def parse(numerals: Numerals, decimal: str) -> Floats:
    """The values of a column with no unreadable cell. As in a spreadsheet, 12% is 0.12."""
    if numerals.values is not None and decimal == ".":
        return numerals.values
    cells = numerals.cells
    for pattern, replacement in [
        (f"^(?:{_ACCOUNTING_ZERO})$", "0"),
        (f"{_SPACE}|{re.escape(_OTHER_MARK[decimal])}", ""),
        (rf"{_UNIT}|^\+", ""),
        ("−", "-"),
        (r"^\((.*)\)$|^(.*)-$", r"-\1\2"),
        ("∞", "inf"),
        (",", "."),
    ]:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    divisors = np.where(_contains(numerals.cells, "%"), 100, 1)
    return np.asarray(np.asarray(cells.cast(pa.float64())) / divisors)


def _spellings(marker: str) -> list[str]:
    """List a marker's spellings: -999 is written -999.0 or -999,00 in a column with decimals."""
    if not (number := re.fullmatch(r"(-?\d+)(?:[.,](\d*?)0*)?", marker)):
        return [marker]
    whole, fraction = number[1], number[2] or ""
    padded = [f"{whole}{mark}{fraction}{'0' * zeros}" for mark in ".," for zeros in range(9)]
    return padded if fraction else [whole, *padded]


def _contains(cells: Cells, mark: str) -> Mask:
    return np.asarray(pc.fill_null(pc.match_substring(cells, mark), False))
