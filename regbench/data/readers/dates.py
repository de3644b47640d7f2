"""Dates as people write them. A column whose order in time is ambiguous is refused."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from regbench.core.arrays import Floats, Indices
from regbench.core.errors import UsageError
from regbench.data.readers import revision
from regbench.data.readers.table import Cells, TextTable, matching

Instants = NDArray[np.datetime64]

_SHORT_DATE = re.compile(r"(?<![\d:./-])(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d\d(?:\d\d)?)(?!\d)")
_SPACED_DATE = r"^(\D*\d\d?) (\d\d?) (\d\d(?:\d\d)?(?: |$))"
_ISO_WEEK = r"(?i)(\d{4})[- ]?W(\d\d?)(?:-([1-7]))?"
_RESPELLINGS = {
    _SPACED_DATE: r"\1/\2/\3",
    r"(?i)^(\d{4})[- ]?M(\d\d?)$": r"\1-\2",
    r"(?i)^Q([1-4])[-/ ]?(\d{4})$": r"\2Q\1",
    r"(?i)^(\d{4})[-/ ]Q([1-4])$": r"\1Q\2",
    r"^(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d$": r"\1",  # This is how pandas writes a week.
}
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = r"(?P<month>0?[1-9]|1[0-2])"
_DAY = r"(?P<day>0?[1-9]|[12]\d|3[01])"
_WEEK = r"(?P<month>0?[1-9]|[1-4]\d|5[0-3])"
_TWO_DIGIT_MONTH = r"(?P<month>0[1-9]|1[0-2])"
_TWO_DIGIT_DAY = r"(?P<day>0[1-9]|[12]\d|3[01])"
_IN_ORDER = r"(?:19|20)\d\d(?:0[1-9]|[1-4]\d|5[0-3])(?:[0-3]\d)?"
"""Numbers such as 201301 and 20130131, which sort as their dates do."""
_DATES_AS_NUMBERS = {
    # A spreadsheet saves 01.2020 as 1.202.
    "a month or week and a year": rf"{_WEEK}[.,](?P<year>19\d\d?|2(?:0\d\d?)?)",
    "a month and a year": rf"{_MONTH}{_YEAR}",
    "a year and a month or week": rf"{_YEAR}[.,]?{_WEEK}",
    "a day, a month and a year": rf"{_DAY}{_TWO_DIGIT_MONTH}(?P<year>(?:19|20)?\d\d)",
    "a month, a day and a year": rf"{_MONTH}{_TWO_DIGIT_DAY}(?P<year>(?:19|20)?\d\d)",
    "a short year, a month and a day": rf"(?P<year>\d\d){_TWO_DIGIT_MONTH}{_TWO_DIGIT_DAY}",
    "a month and a short year": r"(?P<month>0[1-9]|1[0-2])[.,]?(?P<year>\d\d)",
    "a short year and a month": rf"(?P<year>\d\d)[.,]?{_TWO_DIGIT_MONTH}",
    "a day and a month": rf"{_DAY}[.,]{_TWO_DIGIT_MONTH}",
}
_LONGEST_SPAN, _LONGEST_GAP = 50, 20
"""The years beyond which a span or a gap suggests that two-digit years got the wrong century."""


@dataclass(frozen=True, eq=False)
class Dates:
    instants: Instants
    """Each cell's time in UTC."""
    revision: int


def ranks(values: NDArray[Any]) -> Indices:
    return np.unique(values, return_inverse=True)[1]


def read_dates(table: TextTable, column: int, cells: Cells, order_suffices: bool = True) -> Dates:
    """Read these cells of a column.

    Every way to read 03/04/24 must give them the same order or, if that does not suffice, the
    same dates.
    """
    distinct = cells.unique()
    texts = distinct.to_pylist()
    plain = list(map(_respelled, texts))
    short = [found for text in plain if (found := _SHORT_DATE.search(text))]
    orders = ("mdy", "dmy", "ymd") if short else ("mdy",)
    readings = {order: times for order in orders if (times := _parsed(plain, order)) is not None}
    if not readings or not matching(distinct, r".*\d\d.*").all():
        raise _unclear(table, column, texts, "some are not dates in a known spelling")
    # Few people write 24/03/04, so it is no rival to a reading under which the rows are sorted.
    if any(_is_sorted(times) for order, times in readings.items() if order != "ymd"):
        readings.pop("ymd", None)
    times, *others = readings.values()
    compared = ranks if order_suffices else np.asarray
    if any(not np.array_equal(compared(times), compared(other)) for other in others):
        raise _unclear(table, column, texts, "day, month and year can be read in two ways")
    if not matching(distinct, r".*\d{4}.*").all():
        years = np.unique(times.astype("datetime64[Y]").astype(int))
        if np.ptp(years) > _LONGEST_SPAN or (np.diff(years) > _LONGEST_GAP).any():
            ends = [texts[times.argmin()], texts[times.argmax()]]
            raise _unclear(table, column, ends, "years of two digits leave the century open")
    mixed = 0 < len(short) < len(texts)
    in_seventies = any(69 <= int(found[3]) < 80 for found in short)
    altered = mixed or in_seventies or list(readings) == ["ymd"] or plain != texts
    instants = times[np.asarray(pc.index_in(cells, distinct))]
    return Dates(instants, revision.SPELLINGS_OF_KEYS if altered else revision.FIRST)


def refuse_dates_as_numbers(table: TextTable, column: int, numbers: Floats) -> None:
    """Refuse numbers such as 01.2013 or 31012013, which as dates would be in another order."""
    cells = table.columns[column]
    distinct = cells.unique()
    if matching(distinct, _IN_ORDER).all() or matching(distinct, r"\d{5}").all():
        return  # Five digits are a spreadsheet's serial number.
    if matching(distinct, r"\d\d?").all() and _turns_a_century(np.unique(numbers)):
        ends = [cells[int(row)].as_py() for row in (numbers.argmin(), numbers.argmax())]
        raise _unclear(table, column, ends, "years of two digits leave the century open")
    order = ranks(numbers[np.asarray(pc.index_in(distinct, cells.combine_chunks()))])
    for meaning, pattern in _DATES_AS_NUMBERS.items():
        if matching(distinct, pattern).all():
            texts = distinct.to_pylist()
            as_dates = np.array([_day_number(pattern, text) for text in texts])
            if not np.array_equal(order, ranks(as_dates)):
                raise _unclear(table, column, texts, f"each may be a number, or {meaning}")


def refuse_dates_out_of_order(table: TextTable, column: int, order: Indices) -> None:
    """Refuse an ordered category of dates whose order is not that of time."""
    cells = table.columns[column]
    try:
        in_time = ranks(read_dates(table, column, cells).instants)
    except UsageError:
        return  # Labels such as "spring" have no order but the category's.
    if not np.array_equal(order, in_time):
        texts = table.orders[column].to_pylist()
        raise _unclear(table, column, texts, "the category's order is not that of its dates")


def _respelled(text: str) -> str:
    """Return a date, or the start of a week, a month or a quarter, in a form that pandas reads."""
    if week := re.fullmatch(_ISO_WEEK, text):
        with suppress(ValueError):
            return date.fromisocalendar(*map(int, week.groups("1"))).isoformat()
    for pattern, replacement in _RESPELLINGS.items():
        text = re.sub(pattern, replacement, text)
    return text


def _turns_a_century(years: Floats) -> bool:
    """Return whether sorted numbers have one wide gap, which going from 99 to 00 would close."""
    *others, widest = np.sort(np.diff(years, prepend=years[0]))
    return bool(widest > max(_LONGEST_GAP, 2 * max([*others, 100 - np.ptp(years)])))


def _day_number(pattern: str, text: str) -> int:
    found = re.fullmatch(pattern, text)
    assert found
    parts = found.groupdict()
    digits = parts.get("year", "00")
    year = _full_year(digits) if len(digits) == 2 else digits.ljust(4, "0")
    return int(year) * 10_000 + int(parts["month"]) * 100 + int(parts.get("day", 0))


def _full_year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year


def _parsed(texts: list[str], order: str) -> Instants | None:
    """Return the instants if short dates have their parts in this order, or None if they cannot."""
    from pandas import to_datetime

    def in_full(found: re.Match[str]) -> str:
        parts = dict(zip(order, found.groups(), strict=True))
        return date(_full_year(parts["y"]), int(parts["m"]), int(parts["d"])).isoformat()

    with suppress(ValueError, OverflowError):
        plain = [_SHORT_DATE.sub(in_full, text, count=1) for text in texts]
        times = to_datetime(plain, format="mixed", utc=True)
        # pandas reads Jan-13 as a day of the year 1.
        if not times.hasnans and times.year.min() > 1:
            return np.asarray(times.tz_localize(None))
    return None


def _is_sorted(times: Instants) -> bool:
    return bool((times[1:] >= times[:-1]).all() or (times[1:] <= times[:-1]).all())


def _unclear(table: TextTable, column: int, texts: list[str], reason: str) -> UsageError:
    return UsageError(
        f"{table.files[0]}: the order in time of {table.names[column]!r} is unclear "
        f"({', '.join(map(repr, texts[:3]))}): {reason}. "
        "Write dates as 2024-01-31, or count the times as 1, 2, 3."
    )
