"""Tables for a terminal of any width. A figure is never cut or wrapped to make it fit."""

import io
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from regbench.report.table import Entry, Section, Table, Tone, printable

GAP = 2
"""Spaces between columns."""

_COLOURS: dict[Tone, str] = {"good": "green", "bad": "red", "caution": "yellow", "muted": "dim"}
_RULE = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")


def to_terminal(table: Table, colour: bool = False, width: int | None = None) -> str:
    """Without colour, asterisks stand for bold and underlining."""
    width = width or shutil.get_terminal_size().columns
    table = table if colour else _starred(table)
    if table.layers and sum(_widths(table.as_printed())) > width:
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
    for columns in _panels(table, width):
        console.print(_grid(table, columns))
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


def _widths(table: Table) -> list[int]:
    """Of each column, with the gap after it."""
    columns = zip(table.header, *table.rows, strict=True)
    widths = [_room(column, "text") + _room(column, "marks") for column in columns]
    widths[0] = max([widths[0], *(cell_len(section.title) for section in table.sections)])
    return [width + GAP for width in widths[:-1]] + widths[-1:]


def _room(column: Sequence[Entry], part: str) -> int:
    lines = (line for entry in column for line in (entry, *entry.below))
    return max(cell_len(_suffix(line) if part == "marks" else line.text) for line in lines)


def _suffix(entry: Entry) -> str:
    return f" ({entry.marks})" if entry.marks[:1].isalnum() else entry.marks


def _panels(table: Table, width: int) -> Iterator[list[int]]:
    """Columns of figures continue in a further panel; columns of prose wrap instead."""
    widths, numeric = _widths(table), table.numeric
    needs = [room if numeric[column] else min(room, 16) for column, room in enumerate(widths)]
    panel, used = [0], min(widths[0], width // 3)
    for column in range(1, len(widths)):
        if len(panel) > 1 and used + needs[column] > width:
            yield panel
            panel, used = [0], min(widths[0], width // 3)
        panel.append(column)
        used += needs[column]
    yield panel


def _grid(table: Table, columns: list[int]) -> Grid:
    grid = Grid(box=_RULE, show_edge=False, pad_edge=False, padding=(0, 0, 0, GAP - 1))
    # Figures are padded by hand, so that they line up and their marks hang to the right.
    everything = zip(table.numeric, zip(table.header, *table.rows, strict=True), strict=True)
    rooms = [_room(entries, "text") if numeric else 0 for numeric, entries in everything]
    for column in columns:
        heading = _text(table.header[column], rooms[column])
        grid.add_column(heading, no_wrap=bool(rooms[column]), overflow="fold")
    for number, section in enumerate(table.sections):
        if section.title:
            if number:
                grid.add_row()
            grid.add_row(Text(printable(section.title), "bold"))
        for row in section.rows:
            grid.add_row(*(_text(row[column], rooms[column]) for column in columns))
    return grid


def _text(entry: Entry, room: int) -> Text:
    styles = [_COLOURS.get(entry.tone, ""), "bold" * entry.bold, "underline" * entry.underline]
    styled = (printable(entry.text), " ".join(filter(None, styles)))
    text = Text.assemble(" " * (room - cell_len(entry.text)), styled, _suffix(entry))
    return Text("\n").join([text, *(_text(line, room) for line in entry.below)])
