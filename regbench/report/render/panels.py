"""How a table's columns share a terminal's width."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from rich.cells import cell_len

from regbench.report.render.decimals import whole_part
from regbench.report.table import Entry, Table

GAP = 2
"""Spaces between columns."""


@dataclass(frozen=True)
class Column:
    number: int
    width: int
    figures: int = 0
    """The width that figures are aligned to, with their marks hanging beyond it; 0 for prose."""
    decimals: int = 0
    """The part of that width from the point on, or 0 if figures are only aligned to the right."""
    tight: bool = False
    """Whether the space before a note's letter is left out."""

    @property
    def least(self) -> int:
        return self.width if self.figures else min(self.width, 12)

    def indent(self, text: str) -> int:
        tail = _tail(text)
        short = self.decimals - tail if self.decimals and tail is not None else 0
        return max(0, self.figures - cell_len(text) - short)


def panels(table: Table, width: int) -> Iterator[list[Column]]:
    """Split the columns into panels that fit, each starting with those that name the rows."""
    columns, count = _columns(table, width), table.naming_columns
    names, titles = columns[:count], table.band_titles
    share = max(12, width // (count + 2))
    room = width - sum(min(each.width, share) + GAP for each in names)
    panel: list[Column] = []
    for _, grouped in groupby(columns[count:], lambda each: titles[each.number]):
        band = list(grouped)
        for whole in [band] if _least(band) <= room else [[each] for each in band]:
            if panel and _least([*panel, *whole]) > room:
                yield _squeezed([*names, *panel], width)
                panel = []
            panel += whole
    yield _squeezed([*names, *panel], width)


def fits(table: Table, width: int) -> bool:
    return span(_columns(table, width)) <= width


def span(columns: Iterable[Column]) -> int:
    return sum(column.width + GAP for column in columns) - GAP


def suffix(entry: Entry, tight: bool) -> str:
    if not entry.marks[:1].isalnum():
        return entry.marks
    return f"({entry.marks})" if tight else f" ({entry.marks})"


def _columns(table: Table, width: int) -> list[Column]:
    """Measure the columns. To fit, a table stops lining up its points, and then drops spaces."""
    for lined_up, tight in ((True, False), (False, False), (False, True)):
        every = enumerate(zip(table.numeric, table.header, *table.rows, strict=True))
        columns = [
            _column(number, entries, lined_up, tight) if numeric else _prose(number, entries, tight)
            for number, (numeric, *entries) in every
        ]
        if span(columns) <= width:
            break
    return columns


def _prose(number: int, entries: Sequence[Entry], tight: bool) -> Column:
    width = max(cell_len(line.text + suffix(line, tight)) for line in _lines(entries))
    return Column(number, max(width, 1), tight=tight)


def _column(number: int, entries: Sequence[Entry], lined_up: bool, tight: bool) -> Column:
    lines = _lines(entries)
    tails = {x.text: tail for x in _lines(entries[1:]) if (tail := _tail(x.text)) is not None}
    decimals = max(tails.values(), default=0) if lined_up else 0
    lengths = [cell_len(line.text) for line in lines]
    if decimals:
        lengths += [cell_len(text) - tail + decimals for text, tail in tails.items()]
    marks = max(cell_len(suffix(line, tight)) for line in lines)
    return Column(number, max(lengths) + marks, max(lengths), decimals, tight)


def _lines(entries: Sequence[Entry]) -> list[Entry]:
    return [line for entry in entries for line in (entry, *entry.below)]


def _tail(text: str) -> int | None:
    """Return the width from a figure's point on, or None for words and intervals."""
    whole = whole_part(text)
    if whole is None or "[" in whole or not text[len(whole) :].startswith("."):
        return None
    return cell_len(text) - cell_len(whole)


def _least(columns: Sequence[Column]) -> int:
    return sum(column.least + GAP for column in columns) - GAP


def _squeezed(panel: Sequence[Column], width: int) -> list[Column]:
    """Narrow the widest columns of prose, which then wrap, until the panel fits."""
    columns = list(panel)
    for _ in range(span(panel) - width):
        if slack := [column for column in columns if column.width > column.least]:
            widest = max(slack, key=lambda column: column.width)
            columns[columns.index(widest)] = replace(widest, width=widest.width - 1)
    return columns
