"""Tables for a terminal of any width. A figure is never cut or wrapped to make it fit."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from regbench.report.table import Entry, Remedy, Section, Table, Tone, printable

GAP = 2
"""Spaces between columns."""

_CONSOLE = Console(force_terminal=True, color_system="standard", force_jupyter=False)
_COLOURS: dict[Tone, str] = {"good": "green", "bad": "red", "caution": "yellow", "muted": "dim"}


@dataclass(frozen=True)
class _Column:
    number: int
    width: int
    figures: int
    """The width that figures are aligned to, with their marks hanging beyond it; 0 for prose."""

    @property
    def least(self) -> int:
        return self.width if self.figures else min(self.width, 12)


def to_terminal(table: Table, colour: bool = False, width: int | None = None) -> str:
    """Without colour, asterisks stand for bold and underlining."""
    width = width or shutil.get_terminal_size().columns
    table = table if colour else _starred(table)
    too_wide = _span(each.width for each in _columns(table.as_printed())) > width
    if table.layers and (too_wide or len(table.header) - 1 <= len(table.layers)):
        table = _unfolded(table)
    table = table.as_printed()
    lines = []
    if table.caption:
        lines += [*_wrapped(Text(printable(table.caption), "bold"), width), Text()]
    for panel in _panels(_columns(table), width):
        lines += [*_lines(table, _squeezed(panel, width)), Text()]
    for note in table.footer:
        text = Text(printable(note))
        lines += [text] if isinstance(note, Remedy) else _wrapped(text, width)
    for line in lines:
        line.rstrip()
    page = Text("\n").join(lines)
    page.rstrip()
    if not colour:
        return page.plain + "\n"
    with _CONSOLE.capture() as capture:
        _CONSOLE.print(page, soft_wrap=True)
    return capture.get()


def _starred(table: Table) -> Table:
    def star(entry: Entry) -> Entry:
        stars = "**" if entry.underline else "*" if entry.bold else ""
        return replace(entry, marks=entry.marks + stars)

    if not table.emphasis:
        return table
    sections = [
        Section(section.title, [[star(entry) for entry in row] for row in section.rows])
        for section in table.sections
    ]
    stars = {"bold": "*", "underline": "**"}
    key = [f"{stars[style]} {meaning.capitalize()}." for style, meaning in table.emphasis.items()]
    return replace(table, sections=sections, emphasis={}, notes=[*key, *table.notes])


def _unfolded(table: Table) -> Table:
    """One block for each column, with a cell's layers side by side."""
    blocks = []
    for column, heading in list(enumerate(table.header))[1:]:
        rows: list[Sequence[Entry]] = []
        for section in table.sections:
            if section.title:
                rows.append([Entry(section.title, tone="muted"), *[Entry()] * len(table.layers)])
            for row in section.rows:
                name = replace(row[0], text=f"  {row[0].text}") if section.title else row[0]
                rows.append([name, replace(row[column], below=()), *row[column].below])
        blocks.append(Section(heading.text, rows))
    header = [table.header[0], *(Entry(layer.capitalize()) for layer in table.layers)]
    return replace(table, header=header, sections=blocks, layers=(), flipped=False)


def _columns(table: Table) -> list[_Column]:
    columns = []
    every = zip(table.numeric, zip(table.header, *table.rows, strict=True), strict=True)
    for number, (numeric, entries) in enumerate(every):
        lines = [line for entry in entries for line in (entry, *entry.below)]
        figures = max(cell_len(line.text) for line in lines) if numeric else 0
        width = max(max(cell_len(x.text), figures) + cell_len(_suffix(x)) for x in lines)
        columns.append(_Column(number, max(width, 1), figures))
    return columns


def _span(widths: Iterable[int]) -> int:
    return sum(width + GAP for width in widths) - GAP


def _panels(columns: Sequence[_Column], width: int) -> Iterator[list[_Column]]:
    """Columns that do not fit continue in a further panel, each beside the rows' names."""
    names, *others = columns
    panel: list[_Column] = []
    for column in others:
        needs = [min(names.width, width // 3), *(each.least for each in (*panel, column))]
        if panel and _span(needs) > width:
            yield [names, *panel]
            panel = []
        panel.append(column)
    yield [names, *panel]


def _squeezed(panel: Sequence[_Column], width: int) -> list[_Column]:
    """The widest prose gives way, and wraps."""
    columns = list(panel)
    for _ in range(_span(column.width for column in panel) - width):
        if slack := [column for column in columns if column.width > column.least]:
            widest = max(slack, key=lambda column: column.width)
            columns[columns.index(widest)] = replace(widest, width=widest.width - 1)
    return columns


def _lines(table: Table, columns: Sequence[_Column]) -> Iterator[Text]:
    yield from _row([replace(entry, bold=True) for entry in table.header], columns)
    yield Text("─" * _span(column.width for column in columns))
    for number, section in enumerate(table.sections):
        if section.title:
            if number:
                yield Text()
            yield Text(printable(section.title), "bold")
        for row in section.rows:
            yield from _row(row, columns)


def _row(row: Sequence[Entry], columns: Sequence[_Column]) -> Iterator[Text]:
    cells = [
        [
            line
            for entry in (row[column.number], *row[column.number].below)
            for line in _wrapped(_text(entry, column.figures), column.width)
        ]
        for column in columns
    ]
    for parts in zip_longest(*cells, fillvalue=Text()):
        line = Text()
        for part, column in zip(parts, columns, strict=True):
            line.append_text(part).append(" " * (column.width - part.cell_len + GAP))
        if line.plain.strip():
            yield line


def _wrapped(text: Text, width: int) -> list[Text]:
    return [text] if text.cell_len <= width else list(text.wrap(_CONSOLE, width, overflow="fold"))


def _suffix(entry: Entry) -> str:
    return f" ({entry.marks})" if entry.marks[:1].isalnum() else entry.marks


def _text(entry: Entry, room: int) -> Text:
    styles = [_COLOURS.get(entry.tone, "")]
    if entry.bold:
        styles.append("bold")
    if entry.underline:
        styles.append("underline")
    styled = (printable(entry.text), " ".join(filter(None, styles)))
    return Text.assemble(" " * (room - cell_len(entry.text)), styled, _suffix(entry))
