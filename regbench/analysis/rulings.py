"""Whether one result beats, is no worse than, or ties some others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import copysign
from typing import Literal, get_args

from regbench.analysis.cell_score import CellScore
from regbench.analysis.comparison import PairedComparison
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
class RivalTest:
    """The test of a claim against one of its rivals."""

    rival: str
    comparison: PairedComparison | None = None
    """The test of the plain difference, as `compare` has it. An obstacle need not rule it out."""
    obstacle: Obstacle | None = None
    excess: Estimate | None = None
    """The gap, less the most that the claim allows: below zero if the claim is true."""
    adjusted: float = 1.0
    """The p value of the excess, by Holm's method over the claim's rivals."""

    @property
    def p_holds(self) -> float:
        """The p value that the claim holds. It must pass every test, so none is adjusted."""
        return p_value(self.excess) if self.excess and self.excess.mean < 0 else 1.0

    @property
    def p_fails(self) -> float:
        """The p value that the claim fails. It is adjusted, since one lost test is enough."""
        return self.adjusted if self.excess and self.excess.mean > 0 else 1.0

    @property
    def fails_alone(self) -> bool:
        """Whether the claim would fail if this were its only rival."""
        return bool(self.excess and self.excess.mean > 0 and p_value(self.excess) < ALPHA)

    @property
    def outcome(self) -> Outcome:
        if self.obstacle:
            return self.obstacle.outcome
        return decided(self.p_holds, self.p_fails)


@dataclass(frozen=True)
class Ruling:
    tests: Sequence[RivalTest]

    @property
    def p_holds(self) -> float:
        return max(test.p_holds for test in self.tests)

    @property
    def p_fails(self) -> float:
        return min(test.p_fails for test in self.tests)

    @property
    def outcome(self) -> Outcome:
        """The outcome of the test that most stands in the claim's way."""
        outcomes = {test.outcome for test in self.tests}
        return next((each for each in OUTCOMES if each in outcomes - {"holds"}), "holds")


def decided(p_holds: float, p_fails: float) -> Outcome:
    if p_fails < ALPHA:
        return "fails"
    return "holds" if p_holds < ALPHA else "undecided"


def ruling(
    relation: Relation, subject: CellScore, rivals: Sequence[tuple[str, CellScore]]
) -> Ruling:
    return adjusted_ruling([_test_against(relation, subject, *rival) for rival in rivals])


def adjusted_ruling(tests: Sequence[RivalTest]) -> Ruling:
    """Adjust for all the rivals, counting those that could not be tested."""
    adjusted = holm([p_value(test.excess) if test.excess else 1.0 for test in tests])
    return Ruling([replace(test, adjusted=p) for test, p in zip(tests, adjusted, strict=True)])


def obstacle_to(pair: PairedComparison) -> Obstacle | None:
    first, second = pair.first, pair.second
    for score in (first, second):
        if score.flaw:
            return Obstacle("not run in full" if score.pending else "untestable", score.flaw)
    if pair.why_untested:
        return Obstacle("untestable", pair.why_untested)
    if first.other_search or second.other_search:
        return Obstacle("not run in full", "other search")
    if first.reduced or second.reduced:
        return Obstacle("not run in full", "reduced budget")
    return None


def _test_against(relation: Relation, subject: CellScore, name: str, rival: CellScore) -> RivalTest:
    pair = PairedComparison(subject, rival)
    if obstacle := obstacle_to(pair):
        return RivalTest(name, None if pair.why_untested else pair, obstacle)
    allowed = rival.measure.floor(rival.mean) if relation in ("ties", "no_worse_than") else 0.0
    sides = [pair.gap, -pair.gap] if relation == "ties" else [pair.gap]
    return RivalTest(name, pair, excess=max((gap.beyond(allowed) for gap in sides), key=_doubt))


def _doubt(excess: Estimate) -> float:
    """Return a number that grows with the evidence against a claim, from -1 to 1."""
    return copysign(1 - p_value(excess), excess.mean)
