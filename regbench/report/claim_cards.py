"""A claim as the report opens with it: the statement, then each ruling on a line of its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from regbench.judging.sheet import Sheet
from regbench.report import claims
from regbench.report.table import Table, Tone

_TONES: dict[str, Tone] = {
    "holds": "good",
    "fails": "bad",
    "undecided": "muted",
    "untestable": "muted",
    "not run in full": "caution",
}
_ANY = "|".join(_TONES)
_OPENINGS = "|".join(f"{ruling.capitalize()} on " for ruling in _TONES)
_BEFORE_A_RULING = re.compile(rf"(?<=\.) (?={_OPENINGS}|Ruling: |For (?:all|at least) \d)")
_RULING = re.compile(rf"(?P<before>(?:Ruling|For [^:]*): )?(?P<word>(?i:{_ANY}))(?P<after>[ .].*)")


@dataclass(frozen=True)
class Statement:
    """A line of a card, around the words of its ruling if it has one."""

    before: str
    ruling: str = ""
    after: str = ""

    @property
    def tone(self) -> Tone:
        return _TONES.get(self.ruling.lower(), "plain")


@dataclass(frozen=True)
class ClaimCard:
    evidence: Table
    """Its caption is the claim."""
    statements: Sequence[Statement]


def claim_cards(sheet: Sheet) -> Iterator[ClaimCard]:
    """They hold every word of the sentences under the table, so the two cannot disagree."""
    for table, sentence in zip(claims.tables(sheet), claims.sentences(sheet), strict=False):
        claim = table.caption.removesuffix(f" (Table {sheet.table})").rstrip(".")
        parts = _BEFORE_A_RULING.split(sentence.removeprefix(f"Claim: {claim}. "))
        yield ClaimCard(table, [_statement(part) for part in parts])


def _statement(text: str) -> Statement:
    if found := _RULING.fullmatch(text):
        return Statement(found["before"] or "", found["word"], found["after"])
    return Statement(text)
