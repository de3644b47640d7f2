"""Tables for a terminal of any width. A figure is never cut or wrapped to make it fit."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from regbench.report.render.panels import GAP, Column, fits, panels, span, suffix
from regbench.report.table import Citation, Entry, Remedy, Section, Table, Tone, lines_of, printable

_CONSOLE = Console(force_terminal=True, color_system="standard", force_jupyter=False)
_COLOURS: dict[Tone, str] = {"good": "green", "bad": "red", "caution": "yellow", "muted": "dim"}

_HANGING = " " * 4

_WIDE = 120
"""The width from which a table keeps its printed layout, even if it takes a second panel."""


def to_terminal(table: Table, colour: bool = False, width: int | None = None) -> str:
    """Write a table for a terminal. Without colour, asterisks stand for bold and underlining."""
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


def citing_once(tables: Sequence[Table]) -> Iterator[Table]:
    """Yield the tables without the citations that an earlier one has printed."""
    cited: set[str] = set()
    for table in tables:
        notes = [note for note in table.notes if note not in cited]
        if len(notes) < len(table.notes):
            notes.append("Sources that are named under an earlier table are not repeated.")
        cited |= {note for note in notes if isinstance(note, Citation)}
        yield replace(table, notes=notes)


def _note(note: str, width: int) -> list[Text]:
    text = Text(printable(note))
    return [text] if isinstance(note, Remedy) else _wrapped(text, width)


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
    """Say whether to give each column a block. A verdict must stay beside its figure there."""
    if len(list(panels(_unfolded(table), width))) > 1:
        return False
    columns = len(table.header) - 1
    if columns == 1 or width >= _WIDE:
        return columns == 1
    cells = [entry for row in table.rows for entry in row[1:] if entry.text]
    if 2 * sum(any(line.text for line in entry.below) for entry in cells) < len(cells):
        return False  # The blocks would be mostly empty.
    return columns <= len(table.layers) or not fits(table.as_printed(), width)


def _unfolded(table: Table) -> Table:
    """Give each column a block, with a cell's layers side by side."""
    blocks = []
    for column, heading in list(enumerate(table.header))[1:]:
        rows: list[Sequence[Entry]] = []
        for section in table.sections:
            shown = [row for row in section.rows if not table.is_blank([row[0], row[column]])]
            if section.title and shown:
                rows.append([Entry(section.title, tone="muted"), *[Entry()] * len(table.layers)])
            for row in shown:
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
    header = [replace(table.header[column.number], bold=True) for column in columns]
    yield from _row([lines_of(entry) for entry in header], headings)
    yield Text("─" * span(columns))
    for number, section in enumerate(table.sections):
        rows = [[row[column.number] for column in columns] for row in section.rows]
        rows = [row for row in rows if not table.is_blank(row)]
        if section.title and rows:
            if number:
                yield Text()
            yield Text(printable(section.title), "bold")
        for row in rows:
            yield from _row(_labelled(table, row, columns[0].width), columns)


def _labelled(table: Table, row: Sequence[Entry], room: int) -> list[list[Entry]]:
    """Return each cell's lines. If there is room, the layers are named under the row's name."""
    name, *cells = table.shown_layers(row)
    labels = []
    if table.layers:
        depths = sorted({depth for cell in cells for depth in cell})
        labels = [f"  {table.layers[depth]}" for depth in depths[1:]]
    if any(cell_len(text) > room for text in [row[0].text + row[0].marks, *labels]):
        labels = []
    first = [*name.values(), *(Entry(label, tone="muted") for label in labels)]
    return [first, *(list(cell.values()) for cell in cells)]


def _bands(table: Table, columns: Sequence[Column]) -> Iterator[Text]:
    """Yield the bands' titles, each over a rule as wide as its columns in this panel."""
    titles = table.band_titles
    widths = {x: span(under) for x, under in groupby(columns, lambda each: titles[each.number])}
    merged = [Column(number, width) for number, width in enumerate(widths.values())]
    yield from _row([[Entry(title, bold=True)] for title in widths], merged)
    yield from _row([[Entry("─" * width if x else "")] for x, width in widths.items()], merged)


def _row(row: Sequence[Sequence[Entry]], columns: Sequence[Column]) -> Iterator[Text]:
    cells = [
        [line for entry in entries for line in _cell_lines(entry, column)]
        for entries, column in zip(row, columns, strict=True)
    ]
    for parts in zip_longest(*cells, fillvalue=Text()):
        line = Text()
        for part, column in zip(parts, columns, strict=True):
            line.append_text(part).append(" " * (column.width - part.cell_len + GAP))
        if line.plain.strip():
            yield line


def _cell_lines(entry: Entry, column: Column) -> list[Text]:
    """Wrap a cell. The rest of a row's name is indented, so that it is not read as another row."""
    text = _text(entry, column)
    if column.number or text.cell_len <= column.width:
        return _wrapped(text, column.width)
    first, *rest = _wrapped(text, column.width - len(_HANGING))
    return [first, *(Text(_HANGING) + line for line in rest)]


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
