"""Chooses the type size, the line breaks and the panels with which a table fits a width."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from regbench.report.render.decimals import whole_part
from regbench.report.render.type_metrics import SMALLEST, text_width, words, wrapped
from regbench.report.table import Entry, Table, lines_of

USUAL = 8
"""The size in points of a table that has room."""

PADDING = {USUAL: 4.0, SMALLEST: 2.5}
"""The points on each side of a column, by the size of the type."""

_PROSE_SHARES = (inf, 0.36, 0.18)
"""The shares of a table's width at which names may wrap, from the most generous."""

HANG = 4
"""The points by which the further lines of a wrapped name are indented."""


def laid_out(table: Table, width: float, sizes: Sequence[int] = (USUAL, SMALLEST)) -> "Layout":
    """Choose the layout with the fewest panels, and of those the one with the largest type.

    Column groups that do not fit side by side become row groups.
    """

    def best(printed: Table) -> Layout:
        layouts = [Layout(printed, width, x, share) for share in _PROSE_SHARES for x in sizes]
        return min(layouts, key=lambda each: each.cost)

    layout = best(table.as_printed())
    return layout if len(layout.panels) == 1 else best(layout.table.stacked())


@dataclass(frozen=True)
class Layout:
    """A table at one size of type, with the estimated width of each of its columns."""

    table: Table
    width: float
    """The width that the table may take, in points."""
    size: int
    prose_share: float
    """The share of the width at which names wrap. If it is finite, headings wrap at every word."""

    @cached_property
    def panels(self) -> list[list[int]]:
        """The columns of each panel. There are as few as fit, and they are as even as can be."""
        limit, panels = self.width, self._filled(self.width)
        while len(panels) > 1 and limit > 0 and len(evener := self._filled(limit)) == len(panels):
            limit, panels = limit - self.size, evener
        return panels

    @cached_property
    def natural_width(self) -> float:
        return max(map(self.span, self.panels))

    @property
    def is_cramped(self) -> bool:
        """Whether it fits only in the smallest type or with the narrowest names."""
        return self.size == SMALLEST or self.prose_share == _PROSE_SHARES[-1]

    @property
    def cost(self) -> tuple[bool, bool, int]:
        """What counts against the layout, worst first: overflow, broken words, and panels."""
        limit = min(self.limit(0), self.width)
        names = (word for row in self.table.rows for word in words(row[0].text))
        breaks = any(text_width(word.strip(), self.size) > limit for word in names)
        return self.natural_width > self.width, breaks and limit < self.width / 3, len(self.panels)

    def _filled(self, limit: float) -> list[list[int]]:
        """Fill one panel after another. Each starts with the columns that name the rows."""
        names = list(range(self.table.naming_columns))
        panels = [list(names)]
        for column in range(len(names), len(self.table.header)):
            if panels[-1] != names and self.span([*panels[-1], column]) > limit:
                panels.append(list(names))
            panels[-1].append(column)
        return panels

    def blank(self, column: int, entry: Entry) -> str:
        """Return characters as wide as the space that brings a figure's point into line."""
        whole = _shape(entry)
        return "".join(sorted((self._widest[column] - whole).elements())) if whole else ""

    def lines(self, entry: Entry, limit: float) -> list[Entry]:
        """Wrap an entry at so many points. Its marks follow the last line."""
        room = limit - text_width(entry.marks, SMALLEST) + 0.01
        *lines, last = wrapped(entry.text, room, self.size, entry.bold, self.table.raw)
        return [*(replace(entry, text=x, marks="") for x in lines), replace(entry, text=last)]

    def limit(self, column: int) -> float:
        """Return the width at which a column's cells wrap. Figures never do."""
        return inf if self.numeric[column] else self.prose_share * self.width

    def span(self, columns: Sequence[int]) -> float:
        return sum(self.widths[x] for x in columns) + 2 * PADDING[self.size] * (len(columns) - 1)

    @cached_property
    def widths(self) -> list[float]:
        return [
            max(self._heading_width(column), self._body_width(column))
            for column in range(len(self.table.header))
        ]

    def _heading_width(self, column: int) -> float:
        table, heading = self.table, self.table.header[column]
        band = table.band_titles[column]
        texts = [each.units.get(column, "") for each in table.sections]
        texts += [each.title for each in table.sections if each.units and column == 0]
        widths = [self._measured(x) for x in (*heading.below, *map(Entry, texts))]
        for entry, span in ((heading, 1), (Entry(band), table.band_titles.count(band))):
            pieces = [entry]
            if self.prose_share < inf and not any(
                each and each in entry.text for each in table.raw
            ):
                pieces = [replace(entry, text=word.strip()) for word in words(entry.text)]
            widths += [self._measured(piece) / span for piece in pieces]
        return min(max(widths), self.prose_share * self.width)

    def _body_width(self, column: int) -> float:
        widths = [0.0]
        for row in self.table.rows:
            for depth, entry in enumerate(lines_of(row[column])):
                if self.numeric[column]:
                    widths.append(
                        self._figure_width(column, entry, SMALLEST if depth else self.size)
                    )
                else:
                    first, *further = map(self._measured, self.lines(entry, self.limit(column)))
                    widths += [first, *(HANG + each for each in further)]
        return max(widths)

    def _figure_width(self, column: int, entry: Entry, size: int) -> float:
        mean, sign, spread = entry.text.partition(" ± ")
        small = text_width(sign.strip() + spread + entry.marks, SMALLEST)
        blank = text_width(self.blank(column, entry).replace("-", "−"), size)
        return blank + text_width(mean.replace("-", "−"), size, entry.bold) + small

    def _measured(self, entry: Entry) -> float:
        width = text_width(entry.text, self.size, entry.bold, self.table.raw)
        return width + text_width(entry.marks, SMALLEST)

    @cached_property
    def numeric(self) -> list[bool]:
        return self.table.numeric

    @cached_property
    def _widest(self) -> list[Counter[str]]:
        """The most of each character that precedes a figure's point, for each column."""
        widest: list[Counter[str]] = [Counter() for _ in self.table.header]
        for row in self.table.rows:
            for column, entry in enumerate(row):
                for line in lines_of(entry):
                    widest[column] |= _shape(line)
        return widest


def _shape(entry: Entry) -> Counter[str]:
    """Count the characters before the point. All digits are as wide as a zero."""
    return Counter(re.sub(r"\d", "0", whole_part(entry.text) or ""))
