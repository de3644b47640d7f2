"""Tables as text, in the format that the user asks for."""

from collections.abc import Sequence
from typing import get_args

from regbench.core.choices import Format
from regbench.core.errors import unknown
from regbench.report.render.latex import document, to_latex, to_tabular
from regbench.report.render.markdown import to_markdown
from regbench.report.render.records import Record, to_csv, to_json
from regbench.report.render.terminal import citing_once, to_terminal
from regbench.report.table import Table


def render(
    tables: Sequence[Table],
    format: Format = "terminal",
    *,
    records: Sequence[Record] | None = None,
    standalone: bool = False,
    bare: bool = False,
    colour: bool = False,
    inches: float | None = None,
) -> str:
    """Write tables in a format. `inches` is the width that LaTeX has for them.

    CSV and JSON hold the `records` behind the tables, or else the text of their cells.
    """
    if format not in get_args(Format):
        raise unknown("format", format, get_args(Format))
    match format:
        case "terminal":
            return "\n".join(to_terminal(table, colour) for table in citing_once(tables))
        case "markdown":
            return "\n".join(map(to_markdown, tables))
        case "latex" if bare:
            return "\n".join(to_tabular(table, inches) for table in tables)
        case "latex" if standalone:
            return document(tables, inches)
        case "latex":
            return "\n".join(to_latex(table, inches) for table in tables)
    if records is None:
        records = [
            {name.text: entry.text for name, entry in zip(table.header, row, strict=True)}
            for table in tables
            for row in table.rows
        ]
    return to_csv(records) if format == "csv" else to_json(records)
