"""Sentences with citations in them, written as plain text or as LaTeX."""

from collections.abc import Iterable
from textwrap import fill

from regbench.report.citing.references import references_for
from regbench.report.render.tex import escape

_FENCE = "\x1f"
"""The character on both sides of a citation's subject. No printable text contains it."""

_NATBIB = "\\providecommand{\\citep}{\\cite}% For a document without natbib.\n"


def cited(subject: str) -> str:
    """Return a placeholder for the subject's citation, or nothing if it has no reference."""
    return f" {_FENCE}{subject}{_FENCE}" if references_for(subject) else ""


def series(items: Iterable[str], conjunction: str = "and") -> str:
    """Join items as `a, b and c`, with semicolons if the items are lists or clauses themselves."""
    *others, last = each = list(dict.fromkeys(items))
    if not others:
        return last
    if any(", " in item or " and " in item for item in each):
        return f"{'; '.join(others)}; {conjunction} {last}"
    return f"{', '.join(others)} {conjunction} {last}"


def as_text(paragraphs: Iterable[str]) -> str:
    def written(paragraph: str) -> str:
        parts = paragraph.split(_FENCE)
        for number in range(1, len(parts), 2):
            parts[number] = f"({'; '.join(x.author_year for x in references_for(parts[number]))})"
        return "".join(parts)

    return _page(map(written, paragraphs))


def as_latex(paragraphs: Iterable[str]) -> str:
    def written(paragraph: str) -> str:
        return "".join(
            f"\\citep{{{','.join(x.key for x in references_for(part))}}}"
            if number % 2
            else escape(part)
            for number, part in enumerate(paragraph.split(_FENCE))
        )

    return _NATBIB + _page(map(written, paragraphs))


def _page(paragraphs: Iterable[str]) -> str:
    filled = (fill(x, 80, break_long_words=False, break_on_hyphens=False) for x in paragraphs)
    return "\n\n".join(filled) + "\n"
