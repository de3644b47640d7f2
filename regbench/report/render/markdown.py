"""Tables as GitHub's Markdown."""

import re
from collections.abc import Iterable

from regbench.report.table import Entry, Table, printable


def to_markdown(table: Table) -> str:
    table = table.as_printed()
    headings = zip(table.band_titles, table.header, strict=True)
    lines = [
        _row([f"{escape(band)}<br>{_entry(x)}" if band else _entry(x) for band, x in headings]),
        _row(["--:" if numeric else ":--" for numeric in table.numeric]),
    ]
    for section in table.sections:
        if section.title:
            lines.append(_row([f"_{escape(section.title)}_", *[""] * (len(table.header) - 1)]))
        lines += [
            _row([_entry(entry) for entry in row])
            for row in section.rows
            if not table.is_blank(row)
        ]
    notes = "\n".join(f"- {escape(note)}" for note in table.footer)
    return "\n\n".join(filter(None, [escape(table.caption), "\n".join(lines), notes])) + "\n"


def escape(text: str) -> str:
    """Escape text for Markdown. Brackets, as in intervals, stay bare unless they form a link."""
    text = re.sub(r"[\\`*_|~$#]|(?<=\])[(:\[]|^[-+]\B", r"\\\g<0>", printable(text).strip())
    text = re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def code(lines: Iterable[str]) -> str:
    """Return the lines as an indented code block, which nothing in them can close."""
    return "\n".join(f"    {printable(line)}" for line in lines)


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _entry(entry: Entry) -> str:
    text = escape(entry.text)
    text = f"**{text}**" if entry.bold else text
    text = f"<ins>{text}</ins>" if entry.underline else text
    text += f"<sup>{escape(entry.marks)}</sup>" if entry.marks else ""
    return text + "".join(f"<br><sub>{_entry(line)}</sub>" for line in entry.below if line.text)
