"""Paired tests between results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from regbench.analysis.cell_score import CellScore
from regbench.scoring.intervals import Estimate
from regbench.scoring.paired import ALPHA, gaps, holm, p_value

Side = Literal["better", "worse", "undecided"]


@dataclass(frozen=True)
class PairedComparison:
    """Two results on one dataset, compared on the folds that both have."""

    first: CellScore
    second: CellScore
    adjusted: float = 1.0
    """The p value by Holm's method, once `with_holm` has set it."""

    @cached_property
    def folds(self) -> list[int]:
        return sorted(self.first.values.keys() & self.second.values.keys())

    @property
    def means(self) -> list[float]:
        """The two means over the shared folds. Empty unless both have a figure on some."""
        sides = self.first, self.second
        if not (self.folds and all(side.has_figure for side in sides)):
            return []
        return [sum(side.values_on(self.folds).values()) / len(self.folds) for side in sides]

    @cached_property
    def why_untested(self) -> str | None:
        """The reason why no paired test is possible, and so no `gap`, or None if one is."""
        for score in (self.first, self.second):
            if not score.has_figure:
                return score.flaw
        if self.first.protocol.test is None:
            return "no paired test"
        return "too few folds" if len(self.first.protocol.test_sets(self._gaps)) < 2 else None

    @cached_property
    def gap(self) -> Estimate:
        """The first result's loss minus the second's, with the protocol's interval.

        Wins are capped only in a metric of which lower is better.
        """
        gap = self.first.protocol.difference(self._gaps)
        if self.first.measure.best == "lower":
            return gap
        return Estimate(gap.mean, gap.error, gap.folds)

    @property
    def p_value(self) -> float:
        return p_value(self.gap)

    @property
    def won(self) -> int:
        """The number of folds on which the first has the lower loss."""
        unpooled = (replace(x, beside_published=True) for x in (self.first, self.second))
        return sum(each < 0 for each in _loss_gaps(unpooled, self.folds).values())

    @property
    def outcome(self) -> Side:
        return self._outcome_at(self.adjusted)

    @property
    def outcome_alone(self) -> Side:
        """The outcome if this were the only test."""
        return self._outcome_at(self.p_value)

    def _outcome_at(self, p: float) -> Side:
        if p >= ALPHA:
            return "undecided"
        return "better" if self.gap.mean < 0 else "worse"

    @cached_property
    def _gaps(self) -> dict[int, float]:
        return _loss_gaps([self.first, self.second], self.folds)


def _loss_gaps(sides: Iterable[CellScore], folds: Sequence[int]) -> dict[int, float]:
    return gaps(*(x.measure.losses(x.values_on(folds)) for x in sides)) if folds else {}


def with_holm(family: Sequence[PairedComparison]) -> list[PairedComparison]:
    """Adjust the p values of those comparisons that can be tested."""
    adjusted = iter(holm([each.p_value for each in family if not each.why_untested]))
    return [x if x.why_untested else replace(x, adjusted=next(adjusted)) for x in family]
