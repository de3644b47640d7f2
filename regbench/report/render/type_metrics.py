"""Estimates how much room text takes in print, so that a table can be laid out without TeX.

The widths are those of Computer Modern, whose small sizes are wider than the other usual fonts.
"""

import re
from collections.abc import Collection
from functools import cache

from regbench.report.render.tex import escape, is_printable_by_pdftex

SMALLEST = 7
"""The size in points below which nothing in a table is set."""

_EM = {7: 8.0, 8: 8.5, 11: 11.0}
"""The width of two digits in each size. Small type is drawn wider than its size."""

_BOLD = 1.16
_EMS = {
    **dict.fromkeys("il.,:;[]'!|", 0.28),
    **dict.fromkeys(" fj-", 0.34),
    **dict.fromkeys("rstI()", 0.4),
    **dict.fromkeys("cez†‡§", 0.45),
    **dict.fromkeys("0123456789⁰¹²³⁴⁵⁶⁷⁸⁹ago/*_–‖°↓↑", 0.5),
    **dict.fromkeys("bdhknpquvxyJS", 0.56),
    **dict.fromkeys("mM%△▽", 0.92),
    **dict.fromkeys("W→—…", 1.05),
}
_OTHER, _CODE_POINT = 0.78, 5.5
"""The widths in ems of a capital or a sign, and of a code point printed for a character."""

_CITATION = " (Author et al., 2000)"


def text_width(text: str, size: int, bold: bool = False, raw: Collection[str] = ()) -> float:
    """Return the width in points. Whatever occurs of `raw` is LaTeX."""
    if _has_latex(text, raw):
        text = re.sub(r"~?\\cite\w*(\[.*?\])*\{.*?\}", _CITATION, text)
        text = re.sub(r"[${}^_]", "", re.sub(r"\\[A-Za-z]+", "M", text))
    return sum(map(_ems, text)) * _EM[size] * (_BOLD if bold else 1)


def wrapped(
    text: str, limit: float, size: int, bold: bool = False, raw: Collection[str] = ()
) -> list[str]:
    """Break text into lines of at most `limit` points. A user's LaTeX is never broken."""

    def fits(line: str) -> bool:
        return text_width(line.rstrip(), size, bold) <= limit

    if _has_latex(text, raw) or fits(text):
        return [text]
    lines = [""]
    for word in words(text):
        for piece in [word] if fits(word) else word:
            if lines[-1] and not fits(lines[-1] + piece):
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def words(text: str) -> list[str]:
    """Split text after each space, and after the colon or slash within a model's name."""
    return re.split(r"(?<=[ :/])(?=\S)", text)


def paragraph_height(text: str, width: float, size: int) -> float:
    """Return the height in points, allowing for the room that is lost at the ends of lines."""
    return (text_width(text, size) // (0.93 * width) + 1) * 1.2 * size


def _has_latex(text: str, raw: Collection[str]) -> bool:
    return any(each in text and escape(each) != each for each in raw)


@cache
def _ems(character: str) -> float:
    return _EMS.get(character, _OTHER if is_printable_by_pdftex(character) else _CODE_POINT)
