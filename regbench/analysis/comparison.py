"""Paired tests between results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from regbench.analysis.cell_score import CellScore
from regbench.scoring.intervals import Estimate
from regbench.scoring.paired import ALPHA, gaps, holm, p_value

Side = Literal["better", "worse", "undecided"]


@dataclass(frozen=True)
class PairedTest:
    gap: Estimate
    """The first result's loss minus the second's, with the protocol's standard error."""
    p_value: float
    adjusted: float
    """By Holm's method, over the family that it was run in."""
    won: int
    """The folds on which the first has the lower loss."""
    folds: int

    @property
    def outcome(self) -> Side:
        return self._at(self.adjusted)

    @property
    def outcome_alone(self) -> Side:
        """Had it been the only test."""
        return self._at(self.p_value)

    def _at(self, p: float) -> Side:
        if p >= ALPHA:
            return "undecided"
        return "better" if self.gap.mean < 0 else "worse"


def loss_gaps(first: CellScore, second: CellScore) -> dict[int, float]:
    """On the folds that both have. Below zero, the first is the better."""
    shared = sorted(first.values.keys() & second.values.keys())
    sides = ({fold: each.values[fold] for fold in shared} for each in (first, second))
    return gaps(*map(first.measure.losses, sides)) if shared else {}


def why_untested(first: CellScore, second: CellScore) -> str | None:
    """None if the two can be set against each other by their protocol's paired test."""
    for score in (first, second):
        if not score.has_figure:
            return score.flaw
    if first.protocol.test is None:
        return "no paired test"
    return "too few folds" if len(first.protocol.test_sets(loss_gaps(first, second))) < 2 else None


def paired_test(first: CellScore, second: CellScore) -> PairedTest:
    by_fold = loss_gaps(first, second)
    gap = first.protocol.difference(by_fold)
    won = sum(each < 0 for each in by_fold.values())
    return PairedTest(gap, p_value(gap), p_value(gap), won, len(by_fold))


def paired_tests(pairs: Sequence[tuple[CellScore, CellScore]], family: int = 0) -> list[PairedTest]:
    """`family` counts the tests that were planned, where only some could be run."""
    tests = [paired_test(*pair) for pair in pairs]
    adjusted = holm([test.p_value for test in tests] + [1.0] * (family - len(pairs)))
    return [replace(test, adjusted=p) for test, p in zip(tests, adjusted, strict=False)]
