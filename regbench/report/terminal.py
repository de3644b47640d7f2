"""Tables for a terminal of any width. A figure is never cut or wrapped to make it fit."""

import io
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from regbench.report.table import Entry, Section, Table, Tone, printable

GAP = 2
"""Spaces between columns."""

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
    console = Console(
        file=(text := io.StringIO()),
        width=width,
        height=25,
        force_terminal=colour,
        color_system="standard" if colour else None,
        force_jupyter=False,
    )
    if table.caption:
        console.print(Text(printable(table.caption), "bold"))
        console.print()
    columns = _columns(table)
    for panel in _panels(columns, width):
        for part in _parts(table, _squeezed(panel, width)):
            console.print(part)
        console.print()
    for note in table.footer:
        # Left to the terminal to wrap where it holds a command, so that it can be copied.
        console.print(Text(printable(note)), soft_wrap="regbench run " in note)
    return "\n".join(line.rstrip() for line in text.getvalue().rstrip().splitlines()) + "\n"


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


def _parts(table: Table, columns: Sequence[_Column]) -> Iterator[RenderableType]:
    yield _grid([table.header], columns, "bold")
    yield "─" * _span(column.width for column in columns)
    for number, section in enumerate(table.sections):
        if section.title:
            yield Text("\n" * bool(number) + printable(section.title), "bold")
        if section.rows:
            yield _grid(section.rows, columns)


def _grid(rows: Iterable[Sequence[Entry]], columns: Sequence[_Column], style: str = "") -> Grid:
    grid = Grid.grid()
    for column in columns:
        if column.number:
            grid.add_column(width=GAP)
        grid.add_column(width=column.width, overflow="fold", style=style)
    for row in rows:
        cells = (_text(row[column.number], column.figures) for column in columns)
        grid.add_row(*[part for cell in cells for part in ("", cell)][1:])
    return grid


def _suffix(entry: Entry) -> str:
    return f" ({entry.marks})" if entry.marks[:1].isalnum() else entry.marks


def _text(entry: Entry, room: int) -> Text:
    styles = [_COLOURS.get(entry.tone, ""), "bold" * entry.bold, "underline" * entry.underline]
    styled = (printable(entry.text), " ".join(filter(None, styles)))
    text = Text.assemble(" " * (room - cell_len(entry.text)), styled, _suffix(entry))
    return Text("\n").join([text, *(_text(line, room) for line in entry.below)])
