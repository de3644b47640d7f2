"""A table, apart from the format that it is written in."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

Tone = Literal["plain", "good", "bad", "caution", "muted"]


class Remedy(str):
    """A note that ends in a command, which must stay whole so that it can be pasted."""


class Citation(str):
    """A note on where figures come from, which a terminal prints once for several tables."""


@dataclass(frozen=True)
class Entry:
    """One cell. Every string is plain text, which each renderer escapes."""

    text: str = ""
    marks: str = ""
    """Symbols that the table's notes explain."""
    bold: bool = False
    underline: bool = False
    tone: Tone = "plain"
    below: tuple["Entry", ...] = ()
    """The lines below: one for each of the table's further `layers`, or a heading's unit."""


def lines_of(entry: Entry) -> tuple[Entry, ...]:
    return (entry, *entry.below)


@dataclass(frozen=True)
class Section:
    """Rows under one heading. A row's first entry names it."""

    title: str
    rows: Sequence[Sequence[Entry]]
    units: Mapping[int, str] = field(default_factory=dict)
    """The unit of these rows' figures in each column, if the table is `stacked`."""


@dataclass(frozen=True)
class Band:
    """A heading over adjacent columns."""

    title: str
    span: int


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[Entry]
    sections: Sequence[Section]
    notes: Sequence[str] = ()
    name: str = ""
    """The name for cross-references, used as a LaTeX label and an HTML id."""
    layers: Sequence[str] = ()
    """What each line of a cell is, where cells have several."""
    emphasis: Mapping[Literal["bold", "underline"], str] = field(default_factory=dict)
    """What bold and underlined cells mean."""
    flipped: bool = False
    """Whether the table is printed with its rows as columns."""
    bands: Sequence[Band] = ()
    """Headings over groups of columns, covering all but the first. They rule out `flipped`."""
    description: str = ""
    """What the figures are, where the caption is the user's. It is the first note."""
    raw: Collection[str] = ()
    """Texts that are LaTeX already, wherever in the table they occur."""

    @classmethod
    def plain(
        cls,
        caption: str,
        header: Iterable[str],
        rows: Iterable[Iterable[str | Entry]],
        notes: Iterable[str] = (),
    ) -> "Table":
        """Build a table of plain text with no groups."""
        entries = [[Entry(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        return cls(caption, [Entry(text) for text in header], [Section("", entries)], list(notes))

    @property
    def rows(self) -> Iterator[Sequence[Entry]]:
        return (row for section in self.sections for row in section.rows)

    @property
    def numeric(self) -> list[bool]:
        """Whether each column holds figures, and so is aligned to the right."""
        columns = list(zip(self.header, *self.rows, strict=True))
        figures = [
            any(_FIGURE.match(line.text) for entry in entries for line in (entry, *entry.below))
            for _, *entries in columns[1:]
        ]
        return [False, *figures]

    @property
    def naming_columns(self) -> int:
        """How many of the leading columns it takes to say which row is which."""
        words = self._first_numeric_column()
        for count in range(1, words):
            names = [[tuple(x.text for x in row[:count]) for row in s.rows] for s in self.sections]
            if all(len(set(each)) == len(each) for each in names):
                return count
        return max(words, 1)

    def _first_numeric_column(self) -> int:
        """Return the position of the first column of figures, or else of the last column."""
        for position, numeric in enumerate(self.numeric):
            if numeric:
                return position
        return len(self.header) - 1

    @property
    def band_titles(self) -> list[str]:
        """The title of the band over each column, or an empty string if there is none."""
        titles = [band.title for band in self.bands for _ in range(band.span)]
        return ["", *titles] if titles else [""] * len(self.header)

    @property
    def footer(self) -> list[str]:
        """The text under the table: the description, the key, and then the notes."""
        key = [f"Each cell gives: {', '.join(self.layers)}."] if self.layers else []
        words = {"bold": "Bold", "underline": "Underlined"}
        key += [f"{words[style]}: {meaning}." for style, meaning in self.emphasis.items()]
        return [*filter(None, [self.description, " ".join(key)]), *self.notes]

    def is_blank(self, row: Sequence[Entry]) -> bool:
        """Say whether a row of layered cells, or a panel's part of it, has only its name."""
        return bool(self.layers) and not any(x.text for cell in row[1:] for x in lines_of(cell))

    def shown_layers(self, row: Sequence[Entry]) -> list[dict[int, Entry]]:
        """Return each cell's lines by depth, without the layers that the row leaves empty."""
        cells = [dict(enumerate(lines_of(entry))) for entry in row]
        if not self.layers:
            return cells
        filled = {depth for cell in cells[1:] for depth, line in cell.items() if line.text}
        return [cells[0], *({n: x for n, x in cell.items() if n in filled} for cell in cells[1:])]

    def stacked(self) -> "Table":
        """Turn column groups that have the same headings into row groups."""
        groups: dict[str, list[int]] = {}
        for column, title in list(enumerate(self.band_titles))[1:]:
            groups.setdefault(title, []).append(column)
        headings = {tuple(self.header[n].text for n in columns) for columns in groups.values()}
        if len(groups) < 2 or len(headings) > 1:
            return self
        sections = []
        for band, columns in groups.items():
            units = {n: x.text for n, old in enumerate(columns, 1) for x in self.header[old].below}
            for section in self.sections:
                rows = [[row[0], *(row[n] for n in columns)] for row in section.rows]
                sections.append(
                    Section(", ".join(filter(None, [band, section.title])), rows, units)
                )
        header = [self.header[0], *map(Entry, headings.pop())]
        return replace(self, header=header, sections=sections, bands=())

    def as_printed(self) -> "Table":
        """Return the table, transposed if it is `flipped`, with its groups in the headings."""
        if not self.flipped:
            return self
        named = [
            [replace(name, text=f"{name.text} ({section.title})") if section.title else name, *rest]
            for section in self.sections
            for name, *rest in section.rows
        ]
        header, *rows = zip(map(with_unit, self.header), *named, strict=True)
        header = (Entry("Dataset"), *header[1:])
        return replace(self, header=header, sections=[Section("", rows)], flipped=False)


def with_unit(heading: Entry) -> Entry:
    """Put a heading's unit on the same line, in brackets."""
    units = "".join(f" ({unit.text})" for unit in heading.below)
    return replace(heading, text=heading.text + units, below=())


def listing(items: Sequence[str]) -> str:
    """Join words as a sentence does: `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


_FIGURE = re.compile(r"(\w+=\S+ )?[\[<]? ?[-+−]?\d[\d.,e+-]*(?:[\]%×]|\s[-±\d]|\s\w{1,3}$|/\d+$|$)")


def printable(text: str) -> str:
    """Return the text on one line, without characters that steer a terminal or break XML."""
    spaced = re.sub(r"\s", " ", text)
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "?", spaced)
