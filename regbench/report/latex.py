"""Tables as LaTeX floats that shrink to fit the page."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from regbench.report.table import Entry, Table, printable

# Box 2 holds the notes and box 0 the table, which gets the height that notes and caption leave.
_FLOAT = r"""%% Needs \usepackage{booktabs}, and \usepackage{graphicx} to scale to the page.
\begin{table}[!tp]
\centering
\caption{%(caption)s}%(label)s
\smallskip
\sbox2{\parbox{\linewidth}{\scriptsize\raggedright
%(notes)s}}
\sbox0{\ifdefined\resizebox\footnotesize\tabcolsep=4pt\else\tiny\let\scriptsize\tiny\tabcolsep=1pt\fi
\begin{tabular}{@{}%(columns)s@{}}
\toprule
%(body)s
\bottomrule
\end{tabular}}
\ifdefined\resizebox
  \ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi
  \edef\regbenchroom{\the\dimexpr\textheight-\ht2-\dp2-8\baselineskip}
  \ifdim\dimexpr\ht0+\dp0>\regbenchroom\sbox0{\resizebox*{!}{\regbenchroom}{\usebox0}}\fi
\fi
\usebox0\par\smallskip\usebox2
\end{table}
"""

_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,booktabs,graphicx}
\usepackage[margin=2cm]{geometry}
\begin{document}
"""

_SYMBOLS = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    **{char: f"{{{char}}}" for char in "`\"'"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "…": r"\dots{}",
    "“": "``",
    "”": "''",
    "×": r"$\times$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
    "°": r"$\circ$",
    "²": r"\textsuperscript{2}",
    "³": r"\textsuperscript{3}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "ł": r"\l{}",
}
_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"'}
_ACCENTS |= {"\u0306": "u", "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0327": "c"}
_GREEK = {
    char: unicodedata.name(char).split()[-1].replace("LAMDA", "LAMBDA")
    for char in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
}


def to_latex(table: Table) -> str:
    table = table.as_printed()
    label = re.sub(r"[^a-z0-9]+", "-", table.name.lower()).strip("-")
    return _FLOAT % {
        "caption": escape(table.caption),
        "label": rf"\label{{tab:{label}}}" if label else "",
        "notes": "\\par\n".join(map(escape, table.footer)),
        "columns": "".join("r" if numeric else "l" for numeric in table.numeric),
        "body": "\n".join(_body(table)),
    }


def document(floats: Sequence[str]) -> str:
    return _PREAMBLE + "\\clearpage\n".join(floats) + "\\end{document}\n"


def escape(text: str) -> str:
    signed = re.sub(r"(?<![\w-])-(?=\d)", "−", unicodedata.normalize("NFC", printable(text)))
    return "".join(map(_character, re.sub(r"-(?=-)", "-\0", signed))).replace("\0", "{}")


def _character(char: str) -> str:
    if char in _SYMBOLS or char.isascii():
        return _SYMBOLS.get(char, char)
    if char in _GREEK:
        return f"$\\{_GREEK[char].lower() if char.islower() else _GREEK[char].title()}$"
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    # XeTeX and LuaTeX take any character. pdfTeX would stop, so it gets the code point.
    return rf"\ifdefined\Umathcode {char}\else[U+{ord(char):04X}]\fi{{}}"


def _body(table: Table) -> Iterator[str]:
    yield _line(table.header)
    for section in table.sections:
        yield r"\midrule"
        if section.title:
            title = rf"\emph{{{escape(section.title)}}}"
            yield rf"\multicolumn{{{len(table.header)}}}{{@{{}}l}}{{{title}}} \\"
        for number, row in enumerate(section.rows):
            if table.layers and number:
                yield r"\addlinespace[2pt]"
            yield _line(row)
            for depth in range(max(len(entry.below) for entry in row)):
                below = [entry.below[depth] if entry.below else Entry() for entry in row]
                if any(entry.text for entry in below):
                    yield _line(
                        below, style=r"\scriptsize " if depth == 0 else r"\scriptsize\itshape "
                    )


def _line(entries: Sequence[Entry], style: str = "") -> str:
    # Without the braces, a leading [ or * would be read as part of the line break before it.
    return (
        "{}" + " & ".join(style + _entry(entry) if entry.text else "" for entry in entries) + r" \\"
    )


def _entry(entry: Entry) -> str:
    text = escape(entry.text)
    text = rf"\textbf{{\boldmath {text}}}" if entry.bold else text
    text = rf"\underline{{\smash{{{text}}}\rule[-1pt]{{0pt}}{{1pt}}}}" if entry.underline else text
    return text + (rf"\textsuperscript{{{escape(entry.marks)}}}" if entry.marks else "")
