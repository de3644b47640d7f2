"""Tables as LaTeX: floats that shrink to fit the page, or bare `tabular`s."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from regbench.report.render.decimals import whole_part
from regbench.report.render.tex import escape
from regbench.report.table import Entry, Table

# Box 2 holds the notes and box 0 the table, which gets the height that notes and caption leave.
_FLOAT = r"""%% Needs \usepackage{booktabs}, and \usepackage{graphicx} to scale to the page.
\begin{%(kind)s}[!tp]
\centering
\caption{%(caption)s}%(label)s
\smallskip
\sbox2{\parbox{\linewidth}{\scriptsize\raggedright
%(notes)s}}
\sbox0{\ifdefined\resizebox\footnotesize\tabcolsep=4pt\else\tiny\let\scriptsize\tiny\tabcolsep=1pt\fi
\def\arraystretch{1.1}%%
%(tabular)s}
\ifdefined\resizebox
  \ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi
  \edef\regbenchroom{\the\dimexpr\textheight-\ht2-\dp2-8\baselineskip}
  \ifdim\dimexpr\ht0+\dp0>\regbenchroom\sbox0{\resizebox*{!}{\regbenchroom}{\usebox0}}\fi
\fi
\usebox0\par\smallskip\usebox2
\end{%(kind)s}
"""

# It needs only LaTeX's own files, and is better looking for each package that it finds.
_PREAMBLE = r"""\documentclass{article}
\IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{}
\IfFileExists{graphicx.sty}{\usepackage{graphicx}}{}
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

_COLUMN = 66
"""The characters, with two between columns, that one column of two holds almost unshrunk."""


def to_latex(table: Table) -> str:
    """A wide table is a `table*`: across both columns, and the same as `table` in one."""
    table = table.as_printed()
    caption, label = escape(table.caption, table.raw), ""
    name = re.sub(r"[^a-z0-9]+", "-", table.name.lower()).strip("-")
    if name and r"\label{" not in caption:
        label = rf"\label{{tab:{name}}}"
    return _FLOAT % {
        "kind": "table*" if _characters(table) > _COLUMN else "table",
        "caption": caption,
        "label": label,
        "notes": "\\par\n".join(escape(note, table.raw) for note in table.footer),
        "tabular": to_tabular(table).rstrip(),
    }


def to_tabular(table: Table) -> str:
    return "\n".join(_Tabular(table.as_printed()).lines()) + "\n"


def document(floats: Sequence[str]) -> str:
    return _PREAMBLE + "\\clearpage\n".join(floats) + "\\end{document}\n"


def _characters(table: Table) -> int:
    columns = zip(table.header, *table.rows, strict=True)
    return sum(max(len(entry.text) for entry in column) + 2 for column in columns)


@dataclass(frozen=True)
class _Tabular:
    """Figures start at the left, after as much blank as brings their points into line.

    So bold digits, which are wider, and the marks that follow them do not shift the point.
    """

    table: Table

    def lines(self) -> Iterator[str]:
        table = self.table
        yield rf"\begin{{tabular}}{{@{{}}{'l' * len(table.header)}@{{}}}}"
        yield r"\toprule"
        if table.bands:
            yield from self._bands()
        yield _line([self._heading(number) for number in range(len(table.header))])
        for section in table.sections:
            yield r"\midrule"
            if section.title:
                title = rf"\emph{{{escape(section.title, table.raw)}}}"
                yield rf"\multicolumn{{{len(table.header)}}}{{@{{}}l}}{{{title}}} \\"
            for number, row in enumerate(section.rows):
                if table.layers and number:
                    yield r"\addlinespace[2pt]"
                yield from self._row(row)
        yield r"\bottomrule"
        yield r"\end{tabular}"

    def _bands(self) -> Iterator[str]:
        titles, rules, first = [""], [], 2
        for band in self.table.bands:
            last = first + band.span - 1
            titles.append(self._centred(escape(band.title, self.table.raw), band.span, last))
            trim = "l" if last == len(self.table.header) else "lr"
            rules.append(rf"\cmidrule({trim}){{{first}-{last}}}")
            first = last + 1
        yield _line(titles)
        yield "".join(rules)

    def _heading(self, number: int) -> str:
        text = _entry(self.table.header[number], self.table.raw)
        return self._centred(text, 1, number + 1) if self._numeric[number] else text

    def _centred(self, text: str, span: int, last: int) -> str:
        edge = "@{}" if last == len(self.table.header) else ""
        return rf"\multicolumn{{{span}}}{{c{edge}}}{{{text}}}"

    def _row(self, row: Sequence[Entry]) -> Iterator[str]:
        yield _line([self._cell(number, entry) for number, entry in enumerate(row)])
        for depth in range(max(len(entry.below) for entry in row)):
            below = [entry.below[depth] if entry.below else Entry() for entry in row]
            style = r"\scriptsize " if depth == 0 else r"\scriptsize\itshape "
            if any(entry.text for entry in below):
                yield _line([self._cell(n, entry, style) for n, entry in enumerate(below)])

    def _cell(self, number: int, entry: Entry, style: str = "") -> str:
        if not entry.text:
            return ""
        blank = ""
        if self._numeric[number] and (whole := _shape(entry)):
            blank = "".join(sorted((self._widest[number] - whole).elements()))
        # A hyphen is a minus only before a digit, which the blank may lack.
        indent = rf"\phantom{{{escape(blank.replace('-', '−'))}}}" if blank else ""
        return style + indent + _entry(entry, () if self._numeric[number] else self.table.raw)

    @cached_property
    def _numeric(self) -> list[bool]:
        return self.table.numeric

    @cached_property
    def _widest(self) -> list[Counter[str]]:
        """For each column, all that any of its figures has before the point."""
        widest: list[Counter[str]] = [Counter() for _ in self.table.header]
        for row in self.table.rows:
            for number, entry in enumerate(row):
                for line in (entry, *entry.below):
                    widest[number] |= _shape(line)
        return widest


def _shape(entry: Entry) -> Counter[str]:
    """The characters before the point. All digits are as wide as a zero."""
    return Counter(re.sub(r"\d", "0", whole_part(entry.text) or ""))


def _line(cells: Sequence[str]) -> str:
    # Without the braces, a leading [ or * would be read as part of the line break before it.
    return "{}" + " & ".join(cells) + r" \\"


def _entry(entry: Entry, raw: Collection[str]) -> str:
    text = escape(entry.text, raw)
    text = rf"\textbf{{\boldmath {text}}}" if entry.bold else text
    text = rf"\underline{{\smash{{{text}}}\rule[-1pt]{{0pt}}{{1pt}}}}" if entry.underline else text
    return text + (rf"\textsuperscript{{{escape(entry.marks)}}}" if entry.marks else "")
