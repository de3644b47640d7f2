"""Text as LaTeX, needing no package."""

import re
import unicodedata
from collections.abc import Collection

from regbench.report.table import printable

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
    "×": r"$\times$",
    "…": r"\dots{}",
    "“": "``",
    "”": "''",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
    "§": r"$\mathsection$",
    "‖": r"$\|$",
    "¶": r"$\mathparagraph$",
    "△": r"$\bigtriangleup$",
    "▽": r"\protect\raisebox{.45ex}{$\bigtriangledown$}",
    "↓": r"$\downarrow$",
    "↑": r"$\uparrow$",
    "→": r"$\rightarrow$",
    "°": r"$\circ$",
    **{char: rf"\textsuperscript{{{digit}}}" for digit, char in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    "⁻": r"\textsuperscript{$-$}",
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


def escape(text: str, raw: Collection[str] = ()) -> str:
    """Escape text for LaTeX, except for the strings in `raw`, which are LaTeX already."""
    if not (longest_first := sorted(filter(None, raw), key=len, reverse=True)):
        return _escaped(text)
    parts = re.split(f"({'|'.join(map(re.escape, longest_first))})", text)
    return "".join(_kept(part) if n % 2 else _escaped(part) for n, part in enumerate(parts))


def _kept(latex: str) -> str:
    """Keep a user's LaTeX, but put characters that pdfTeX lacks in a box, which suits any mode."""
    composed = unicodedata.normalize("NFC", latex)
    return "".join(x if x.isascii() else rf"\mbox{{{_character(x)}}}" for x in composed)


def _escaped(text: str) -> str:
    signed = re.sub(r"(?<![\w-])-(?=\d)", "−", unicodedata.normalize("NFC", printable(text)))
    marked = re.sub(r"\S{35}(?=\S{5})", "\\g<0>\1", re.sub(r"-(?=-)", "-\0", signed))
    # Two hyphens are no dash, and a long path may break rather than run into the margin.
    return "".join(map(_character, marked)).replace("\0", "{}").replace("\1", r"\allowbreak{}")


def is_printable_by_pdftex(character: str) -> bool:
    return "Umathcode" not in _character(character)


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
