"""Whether one result beats, is no worse than, or ties some others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from regbench.analysis.cell_score import CellScore
from regbench.analysis.comparison import PairedTest, paired_test, why_untested
from regbench.papers.schema import Relation
from regbench.scoring.intervals import Estimate
from regbench.scoring.paired import ALPHA, holm, p_value

Outcome = Literal["holds", "fails", "undecided", "not run in full", "untestable"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


@dataclass(frozen=True)
class Obstacle:
    """Why a result decides nothing."""

    outcome: Outcome
    reason: str


@dataclass(frozen=True)
class Bout:
    """A claim against one of its rivals."""

    rival: str
    test: PairedTest | None = None
    """Of the plain difference, as `compare` has it. It may be there despite an obstacle."""
    obstacle: Obstacle | None = None
    excess: Estimate | None = None
    """The gap, less the most that the claim allows: below zero if the claim is true."""
    adjusted: float = 1.0
    """The p value of the excess, by Holm's method over the claim's rivals."""

    @property
    def p_holds(self) -> float:
        """Not adjusted: a claim must pass every one of its bouts, so chance gets only one try."""
        return p_value(self.excess) if self.excess and self.excess.mean < 0 else 1.0

    @property
    def p_fails(self) -> float:
        """Adjusted, since one lost bout is enough."""
        return self.adjusted if self.excess and self.excess.mean > 0 else 1.0

    @property
    def fails_alone(self) -> bool:
        """It would fail, were this the only rival."""
        return bool(self.excess and self.excess.mean > 0 and p_value(self.excess) < ALPHA)

    @property
    def outcome(self) -> Outcome:
        if self.obstacle:
            return self.obstacle.outcome
        return decided(self.p_holds, self.p_fails)


@dataclass(frozen=True)
class Ruling:
    bouts: Sequence[Bout]

    @property
    def p_holds(self) -> float:
        return max(bout.p_holds for bout in self.bouts)

    @property
    def p_fails(self) -> float:
        return min(bout.p_fails for bout in self.bouts)

    @property
    def outcome(self) -> Outcome:
        """That of the bout which most stands in the claim's way."""
        outcomes = {bout.outcome for bout in self.bouts}
        return next((each for each in OUTCOMES if each in outcomes - {"holds"}), "holds")


def decided(p_holds: float, p_fails: float) -> Outcome:
    if p_fails < ALPHA:
        return "fails"
    return "holds" if p_holds < ALPHA else "undecided"


def ruling(
    relation: Relation, subject: CellScore, rivals: Sequence[tuple[str, CellScore]]
) -> Ruling:
    return adjusted_ruling([_bout(relation, subject, *rival) for rival in rivals])


def adjusted_ruling(bouts: Sequence[Bout]) -> Ruling:
    """A bout that could not be tested counts in the family all the same."""
    adjusted = holm([p_value(bout.excess) if bout.excess else 1.0 for bout in bouts])
    return Ruling([replace(bout, adjusted=p) for bout, p in zip(bouts, adjusted, strict=True)])


def obstacle_to(first: CellScore, second: CellScore) -> Obstacle | None:
    for score in (first, second):
        if score.flaw:
            return Obstacle("not run in full" if score.pending else "untestable", score.flaw)
    if reason := why_untested(first, second):
        return Obstacle("untestable", reason)
    if first.other_search or second.other_search:
        return Obstacle("not run in full", "other search")
    if first.reduced or second.reduced:
        return Obstacle("not run in full", "reduced budget")
    return None


def _bout(relation: Relation, subject: CellScore, name: str, rival: CellScore) -> Bout:
    test = None if why_untested(subject, rival) else paired_test(subject, rival)
    obstacle = obstacle_to(subject, rival)
    if obstacle or test is None:
        return Bout(name, test, obstacle)
    gap = test.gap
    if relation == "ties":  # Of the two one-sided tests, that at the nearer bound decides.
        gap = replace(gap, mean=abs(gap.mean))
    allowed = rival.measure.floor(rival.mean) if relation in ("ties", "no_worse_than") else 0.0
    return Bout(name, test, excess=gap.shifted(-allowed))
