"""Tables as LaTeX: floats that fit the page without being shrunk, or bare `tabular`s."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from regbench.report.render.layout import PADDING, USUAL, laid_out
from regbench.report.render.tabular import LEADING, PlacedRow, Tabular
from regbench.report.render.tex import escape
from regbench.report.render.type_metrics import SMALLEST, paragraph_height
from regbench.report.table import Table
from regbench.report.widths import POINTS_PER_INCH

# Marks and exponents are raised without being made smaller than the notes.
_FLOAT = r"""\begin{%(kind)s}[tp]
\centering\emergencystretch=3em
%(caption)s
\smallskip
\linespread{1}\fontsize{%(size)d}{%(leading).1f}\selectfont
\def\arraystretch{1}\tabcolsep=%(padding)gpt
\def\scriptsize{\fontsize{7}{8.4}\selectfont}
\def\textsuperscript#1{\raisebox{.35ex}[0pt][0pt]{\scriptsize#1}}
%(body)s
\end{%(kind)s}
"""
_NEEDS = "% Needs \\usepackage{booktabs}.\n"
_CHOOSES = "% The table is here once for each width of page. With --width there is only one.\n"
_NOTES = "\\scriptsize\\raggedright\n"
_CONTINUED = r"\tablename~\thetable\ (continued)\par"

# It needs only LaTeX's own files, and is better looking for each package that it finds.
_PREAMBLE = r"""\documentclass{article}
\IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{}
\IfFileExists{amsmath.sty}{\usepackage{amsmath}}{}
\IfFileExists{natbib.sty}{\usepackage{natbib}}{}
\IfFileExists{booktabs.sty}{\usepackage{booktabs}}{}
\ifdefined\toprule\else
  \let\toprule\hline \let\midrule\hline \let\bottomrule\hline
  \def\cmidrule(#1){\cline} \def\addlinespace[#1]{\noalign{\vskip#1}}
\fi
\textwidth=\dimexpr\paperwidth-4cm\relax \oddsidemargin=\dimexpr2cm-1in\relax
\textheight=\dimexpr\paperheight-4cm\relax \topmargin=\oddsidemargin \headheight=0pt \headsep=0pt
\begin{document}
"""

# In inches, each a little under the real thing.
_TEXT_WIDTHS = (4.75, 5.45, 6.7)
"""The text widths of LaTeX's article, of NeurIPS and ICLR, and of ICML and AISTATS."""
_COLUMN, _PAGE_HEIGHT, _STANDALONE_WIDTH = 3.15, 7.5, 6.65
_WIDEST_COLUMN = 3.6
"""The largest --width that is taken to mean one column of a two-column page."""

_CAPTION_SIZE, _CAPTION_SPACE = 11, 20
"""The caption's type size and the space around it, in points."""


@dataclass
class _Float:
    """The part of a table that goes on one page."""

    room: float
    """The height in points that the caption and the notes leave."""
    rows: list[PlacedRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _Version(NamedTuple):
    """A table as it is written for one width."""

    inches: float
    cost: tuple[int, int, bool]
    """The number of floats, the number of panels, and whether it is cramped."""
    text: str


def to_latex(table: Table, inches: float | None = None) -> str:
    """Write a table as a float, or as several if it is taller than a page.

    Without a width, a table that is better laid out on a wider page is written once for each,
    and LaTeX takes the one that suits the document.
    """
    versions: list[_Version] = []
    for width in [inches] if inches else _TEXT_WIDTHS:
        version = _version(table, width)
        if not versions or version.cost < versions[-1].cost:
            versions.append(version)
        if version.cost == (1, 1, False):
            break
    text = versions[0].text
    for wider in versions[1:]:
        text = f"\\ifdim\\textwidth>{wider.inches}in\n{wider.text}\\else\n{text}\\fi\n"
    return _NEEDS + (_CHOOSES if versions[1:] else "") + text


def to_tabular(table: Table, inches: float | None = None) -> str:
    """Write the `tabular` alone, laid out for type of 8 points. Its panels are its rows."""
    tabular = Tabular(laid_out(table, (inches or _TEXT_WIDTHS[1]) * POINTS_PER_INCH, [USUAL]))
    panels = tabular.text(tabular.rows)
    if len(panels) == 1:
        return panels[0] + "\n"
    stacked = "\\\\\\addlinespace[5pt]\n".join(panels)
    return f"\\begin{{tabular}}{{@{{}}l@{{}}}}\n{stacked}\n\\end{{tabular}}\n"


def document(tables: Sequence[Table], inches: float | None = None) -> str:
    """Write a whole document, in which each table starts a page."""
    line = min(inches or _STANDALONE_WIDTH, _STANDALONE_WIDTH)
    floats = (to_latex(table, line) for table in tables)
    return _PREAMBLE + "\\clearpage\n".join(floats) + "\\end{document}\n"


def _version(table: Table, inches: float) -> _Version:
    """Lay a table out. A wide one is a `table*`, which in one column is the same as a `table`."""
    width, column = inches * POINTS_PER_INCH, _COLUMN * POINTS_PER_INCH
    layout = laid_out(table, width)
    tabular = Tabular(layout)
    floats, kind = _floats(tabular, width), "table*"
    is_narrow = len(layout.panels) == 1 and layout.natural_width <= column
    if inches <= _WIDEST_COLUMN:
        kind = "table"
    elif is_narrow and len(in_column := _floats(tabular, column)) == 1:
        floats, kind = in_column, "table"
    texts = []
    for each in floats:
        body = []
        if each.rows or each is floats[0]:
            body = tabular.text(each.rows, stretched=len(layout.panels) > 1)
        if each.notes:
            body.append(_NOTES + "\\par\n".join(escape(note, table.raw) for note in each.notes))
        fields = {
            "kind": kind,
            "caption": _caption(table) if each is floats[0] else _CONTINUED,
            "size": layout.size,
            "leading": LEADING * layout.size,
            "padding": PADDING[layout.size],
            "body": "\n\\par\\smallskip\n".join(body),
        }
        texts.append(_FLOAT % fields)
    return _Version(inches, (len(floats), len(layout.panels), layout.is_cramped), "".join(texts))


def _caption(table: Table) -> str:
    caption = escape(table.caption, table.raw)
    name = re.sub(r"[^a-z0-9]+", "-", table.name.lower()).strip("-")
    label = rf"\label{{tab:{name}}}" if name and r"\label{" not in caption else ""
    return rf"\caption{{{caption}}}{label}"


def _floats(tabular: Tabular, width: float) -> list[_Float]:
    """Share the rows, and then the notes, among as few pages as hold them."""
    table, page = tabular.table, _PAGE_HEIGHT * POINTS_PER_INCH - _CAPTION_SPACE
    floats = [_Float(page - paragraph_height(f"Table 1: {table.caption}", width, _CAPTION_SIZE))]
    for rows in _kept_together(tabular, floats[0].room):
        if floats[-1].rows and tabular.height(floats[-1].rows + rows) > floats[-1].room:
            floats.append(_Float(page))
        floats[-1].rows += rows
    floats[-1].room -= tabular.height(floats[-1].rows)
    for note in table.footer:
        height = paragraph_height(note, width, SMALLEST)
        if height > floats[-1].room:
            floats.append(_Float(page))
        floats[-1].notes.append(note)
        floats[-1].room -= height
    return floats


def _kept_together(tabular: Tabular, room: float) -> Iterator[list[PlacedRow]]:
    """Yield each panel, or if it is taller than `room` its groups, or failing that their rows."""
    for _, in_panel in groupby(tabular.rows, lambda row: row.panel):
        panel = list(in_panel)
        if tabular.height(panel) <= room:
            yield panel
            continue
        for _, in_section in groupby(panel, lambda row: row.section):
            section = list(in_section)
            if tabular.height(section) <= room:
                yield section
            else:
                yield from ([row] for row in section)
