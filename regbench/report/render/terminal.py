"""Tables for a terminal of any width. A figure is never cut or wrapped to make it fit."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

from rich.console import Console
from rich.text import Text

from regbench.report.render.panels import GAP, Column, fits, panels, span, suffix
from regbench.report.table import Entry, Gist, Remedy, Section, Table, Tone, printable

_CONSOLE = Console(force_terminal=True, color_system="standard", force_jupyter=False)
_COLOURS: dict[Tone, str] = {"good": "green", "bad": "red", "caution": "yellow", "muted": "dim"}

_WIDE = 120
"""From this width on, a table keeps its printed layout even if it takes a second panel."""


def to_terminal(table: Table, colour: bool = False, width: int | None = None) -> str:
    """Without colour, asterisks stand for bold and underlining."""
    width = width or shutil.get_terminal_size().columns
    table = table if colour else _starred(table)
    if table.layers and _better_unfolded(table, width):
        table = _unfolded(table)
    table = table.as_printed()
    lines = []
    if table.caption:
        lines += [*_wrapped(Text(printable(table.caption), "bold"), width), Text()]
    for panel in panels(table, width):
        lines += [*_lines(table, panel), Text()]
    for note in table.footer:
        lines += _note(note, width)
    for line in lines:
        line.rstrip()
    page = Text("\n").join(lines)
    page.rstrip()
    if not colour:
        return page.plain + "\n"
    with _CONSOLE.capture() as capture:
        _CONSOLE.print(page, soft_wrap=True)
    return capture.get()


def _note(note: str, width: int) -> list[Text]:
    text = Text(printable(note))
    if isinstance(note, Remedy) or text.cell_len <= width:
        return [text]
    if isinstance(note, Gist):
        return [Text(_wrapped(text, width - 1)[0].plain.rstrip(" ,;:") + "…")]
    return _wrapped(text, width)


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
    key = [f"{stars[x]} {words[0].upper()}{words[1:]}." for x, words in table.emphasis.items()]
    return replace(table, sections=sections, emphasis={}, notes=[*key, *table.notes])


def _better_unfolded(table: Table, width: int) -> bool:
    columns = len(table.header) - 1
    if width >= _WIDE:
        return columns == 1
    return columns <= len(table.layers) or not fits(table.as_printed(), width)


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
        title = ", ".join(filter(None, [table.band_titles[column], heading.text + heading.marks]))
        blocks.append(Section(title, rows))
    header = [table.header[0], *(Entry(layer.capitalize()) for layer in table.layers)]
    return replace(table, header=header, sections=blocks, layers=(), flipped=False, bands=())


def _lines(table: Table, columns: Sequence[Column]) -> Iterator[Text]:
    if table.bands:
        yield from _bands(table, columns)
    headings = [replace(column, decimals=0) for column in columns]
    yield from _row([replace(entry, bold=True) for entry in table.header], headings)
    yield Text("─" * span(columns))
    for number, section in enumerate(table.sections):
        if section.title:
            if number:
                yield Text()
            yield Text(printable(section.title), "bold")
        for row in section.rows:
            yield from _row(row, columns)


def _bands(table: Table, columns: Sequence[Column]) -> Iterator[Text]:
    """Each title, over a rule as wide as those of its columns that are in this panel."""
    titles = table.band_titles
    widths = {x: span(under) for x, under in groupby(columns, lambda each: titles[each.number])}
    merged = [Column(number, width) for number, width in enumerate(widths.values())]
    yield from _row([Entry(title, bold=True) for title in widths], merged)
    yield from _row([Entry("─" * width if x else "") for x, width in widths.items()], merged)


def _row(row: Sequence[Entry], columns: Sequence[Column]) -> Iterator[Text]:
    cells = [
        [
            line
            for entry in (row[column.number], *row[column.number].below)
            for line in _wrapped(_text(entry, column), column.width)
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


def _text(entry: Entry, column: Column) -> Text:
    styles = [_COLOURS.get(entry.tone, "")]
    if entry.bold:
        styles.append("bold")
    if entry.underline:
        styles.append("underline")
    styled = (printable(entry.text), " ".join(filter(None, styles)))
    return Text.assemble(" " * column.indent(entry.text), styled, suffix(entry, column.tight))
