"""Writes the panels of a table that has been laid out as LaTeX `tabular`s."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, zip_longest
from typing import NamedTuple

from regbench.report.render.layout import HANG, Layout
from regbench.report.render.tex import escape
from regbench.report.table import Entry, Section, Table

LEADING = 1.3
"""The height of a line, as a multiple of the size of the type."""

_RULE = 5.6
"""The height in points of a rule, with the space around it."""

_HANG = rf"\hspace*{{{HANG}pt}}"
_LAYER_STYLES = ("", r"\scriptsize ", r"\scriptsize\itshape ")


class PlacedRow(NamedTuple):
    panel: int
    section: int
    entries: Sequence[Entry]


@dataclass(frozen=True)
class Tabular:
    """Writes a layout as LaTeX, padding figures on the left so that their points line up.

    Bold digits, which are wider, and the marks that follow them then do not shift the point.
    """

    layout: Layout

    @property
    def table(self) -> Table:
        return self.layout.table

    @cached_property
    def rows(self) -> list[PlacedRow]:
        """Every row of every panel, apart from those that have nothing to show there."""
        return [
            PlacedRow(panel, number, row)
            for panel, columns in enumerate(self.layout.panels)
            for number, section in enumerate(self.table.sections)
            for row in section.rows
            if not self.table.is_blank([row[column] for column in columns])
        ]

    def text(self, rows: Sequence[PlacedRow], stretched: bool = False) -> list[str]:
        """Return a `tabular` for each panel of these rows. A stretched one fills the line."""
        texts = []
        for columns, lines in self._by_panel(rows):
            kind, opening = "tabular", "{@{}"
            if stretched:
                kind, opening = "tabular*", r"{\linewidth}{@{\extracolsep{\fill}}"
            begin = rf"\begin{{{kind}}}{opening}{'l' * len(columns)}@{{}}}}"
            texts.append("\n".join([begin, *lines, rf"\end{{{kind}}}"]))
        return texts

    def height(self, rows: Sequence[PlacedRow]) -> float:
        """Return the height in points that these rows take, with their headings and rules."""
        lines = (line for _, lines in self._by_panel(rows) for line in lines)
        heights = (LEADING * self.layout.size if line.endswith(r"\\") else _RULE for line in lines)
        return sum(heights) + _RULE * len({row.panel for row in rows})

    def _by_panel(self, rows: Sequence[PlacedRow]) -> Iterator[tuple[list[int], list[str]]]:
        for panel in sorted({row.panel for row in rows}) or [0]:
            columns = self.layout.panels[panel]
            yield columns, list(self._lines([x for x in rows if x.panel == panel], columns))

    def _lines(self, rows: Sequence[PlacedRow], columns: Sequence[int]) -> Iterator[str]:
        yield r"\toprule"
        yield from self._bands(columns)
        yield from self._headings(columns)
        for section, in_section in groupby(rows, lambda row: row.section):
            yield r"\midrule"
            yield from self._title(self.table.sections[section], columns)
            for number, row in enumerate(in_section):
                if self.table.layers and number:
                    yield r"\addlinespace[2pt]"
                yield from self._row(row.entries, columns)
        yield r"\bottomrule"

    def _bands(self, columns: Sequence[int]) -> Iterator[str]:
        if not self.table.bands:
            return
        titles, places, rules, last = [], [], [], 0
        for title, grouped in groupby(columns, self.table.band_titles.__getitem__):
            under = list(grouped)
            first, last = last + 1, last + len(under)
            titles.append(self.layout.lines(Entry(title), self.layout.span(under)))
            places.append((len(under), last == len(columns)))
            if title:
                trim = "l" if last == len(columns) else "lr"
                rules.append(rf"\cmidrule({trim}){{{first}-{last}}}")
        for line in _ending_together(titles):
            cells = zip(line, places, strict=True)
            yield _line([_centred(self._prose(entry), *place) for entry, place in cells])
        yield "".join(rules)

    def _headings(self, columns: Sequence[int]) -> Iterator[str]:
        """Yield the headings, which end on one line, and then their units."""
        header = [self.table.header[column] for column in columns]
        cells = [
            self.layout.lines(replace(entry, below=()), self.layout.widths[column])
            for entry, column in zip(header, columns, strict=True)
        ]
        lines = _ending_together(cells)
        lines += zip_longest(*(entry.below for entry in header), fillvalue=Entry())
        for line in lines:
            yield self._heading_line([self._prose(entry) for entry in line], columns)

    def _heading_line(self, texts: Sequence[str], columns: Sequence[int]) -> str:
        cells = [
            _centred(text, 1, column == columns[-1])
            if text and self.layout.numeric[column]
            else text
            for text, column in zip(texts, columns, strict=True)
        ]
        return _line(cells)

    def _title(self, section: Section, columns: Sequence[int]) -> Iterator[str]:
        if not section.title:
            return
        units = [escape(section.units.get(column, "")) for column in columns[1:]]
        room = (
            self.layout.widths[0]
            if any(units)
            else max(self.layout.span(columns), 0.6 * self.layout.width)
        )
        for line in self.layout.lines(Entry(section.title), room):
            title = rf"\emph{{{self._prose(line)}}}"
            if any(units):
                yield self._heading_line([title, *units], columns)
                units = []
            else:
                yield rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}{{{title}}} \\"

    def _row(self, row: Sequence[Entry], columns: Sequence[int]) -> Iterator[str]:
        cells = []
        shown = self.table.shown_layers([row[column] for column in columns])
        for column, layers in zip(columns, shown, strict=True):
            cells.append(
                [
                    self._cell(column, line, _LAYER_STYLES[min(depth, 2)] + (_HANG if n else ""))
                    for depth, entry in layers.items()
                    for n, line in enumerate(self.layout.lines(entry, self.layout.limit(column)))
                ]
            )
        for texts in zip_longest(*cells, fillvalue=""):
            if any(texts):
                yield _line(texts)

    def _cell(self, column: int, entry: Entry, style: str) -> str:
        if not entry.text:
            return ""
        if not self.layout.numeric[column]:
            return style + self._prose(entry)
        # A hyphen is a minus only before a digit, which the blank may lack.
        blank = escape(self.layout.blank(column, entry).replace("-", "−"))
        mean, _, spread = entry.text.partition(" ± ")
        small = rf"{{\scriptsize$\pm${escape(spread)}}}" if spread else ""
        indent = rf"\phantom{{{blank}}}" if blank else ""
        return style + indent + _emphasised(entry, escape(mean), small)

    def _prose(self, entry: Entry) -> str:
        return _emphasised(entry, escape(entry.text, self.table.raw))


def _ending_together(cells: Sequence[Sequence[Entry]]) -> list[tuple[Entry, ...]]:
    """Turn cells of several lines into lines of cells, with the shorter ones padded above."""
    return list(zip_longest(*(lines[::-1] for lines in cells), fillvalue=Entry()))[::-1]


def _centred(text: str, span: int, is_last: bool) -> str:
    return rf"\multicolumn{{{span}}}{{c{'@{}' if is_last else ''}}}{{{text}}}"


def _line(cells: Sequence[str]) -> str:
    # Without the braces, a leading [ or * would be read as part of the line break before it.
    guard = "{}" if cells[0].startswith(("[", "*")) else ""
    return guard + " & ".join(cells) + r" \\"


def _emphasised(entry: Entry, text: str, spread: str = "") -> str:
    text = rf"\textbf{{\boldmath {text}}}" if entry.bold else text
    text = rf"\underline{{\smash{{{text}}}\rule[-1pt]{{0pt}}{{1pt}}}}" if entry.underline else text
    return text + spread + (rf"\textsuperscript{{{escape(entry.marks)}}}" if entry.marks else "")
