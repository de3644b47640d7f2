"""Tests of the difference between two sets of scores on the same folds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import isfinite
from statistics import median

import numpy as np
from scipy.special import ndtri, stdtr

from regbench.scoring.intervals import Estimate

ALPHA = 0.05

_CAP = 2
"""A gap counts for at most this many robust standard deviations from the median."""


@dataclass(frozen=True)
class CappedGap(Estimate):
    """A mean gap whose interval comes from capping the largest wins, and never the losses.

    One wild fold would otherwise widen the interval on both sides, and so hide a defeat on every
    fold. Each end comes from gaps that were moved towards that end only. So the interval holds the
    plain mean, and a model's own wild folds count against it in full.
    """

    lower: Estimate
    """The estimate from gaps that are capped from above, which gives the interval's lower end."""
    upper: Estimate
    """The estimate from gaps that are capped from below."""

    @property
    def interval(self) -> tuple[float, float]:
        return self.lower.interval[0], self.upper.interval[1]

    def shifted(self, shift: float) -> "CappedGap":
        ends = self.lower.shifted(shift), self.upper.shifted(shift)
        return CappedGap(self.mean + shift, self.error, self.folds, *ends)

    def __neg__(self) -> "CappedGap":
        return CappedGap(-self.mean, self.error, self.folds, -self.upper, -self.lower)

    def beyond(self, bound: float) -> Estimate:
        """Return the excess of the end that faces the bound, or none if it lies between them."""
        if self.upper.mean < bound:
            return self.upper.beyond(bound)
        if self.lower.mean > bound:
            return self.lower.beyond(bound)
        return Estimate(0.0, self.error, self.folds)


def with_capped_wins(
    gaps: Mapping[int, float], estimate: Callable[[Mapping[int, float]], Estimate]
) -> CappedGap:
    """Apply `estimate` to the gaps, and take the ends of its interval from capped gaps."""
    plain, middle = estimate(gaps), median(gaps.values())
    reach = _CAP * median(abs(gap - middle) for gap in gaps.values()) / float(ndtri(0.75))
    lower = estimate({fold: min(gap, middle + reach) for fold, gap in gaps.items()})
    upper = estimate({fold: max(gap, middle - reach) for fold, gap in gaps.items()})
    return CappedGap(plain.mean, plain.error, plain.folds, lower, upper)


def gaps(first: Mapping[int, float], second: Mapping[int, float]) -> dict[int, float]:
    """Subtract the second from the first, on the folds that both have."""
    return {fold: score - second[fold] for fold, score in first.items() if fold in second}


def p_value(gap: Estimate) -> float:
    """Return the p value of the two-sided t test that the true difference is zero."""
    gap = gap.beyond(0.0)
    if gap.folds < 2 or gap.mean == 0 or not isfinite(gap.error):
        return 1.0
    if gap.error == 0:
        return 0.0
    return float(2 * stdtr(gap.folds - 1, -abs(gap.mean) / gap.error))


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p values with Holm's (1979) adjustment, in the order given."""
    adjusted = [0.0] * len(p_values)
    largest = 0.0
    for rank, test in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        largest = max(largest, min(1.0, (len(p_values) - rank) * p_values[test]))
        adjusted[test] = largest
    return adjusted


def at_least(count: int, p_values: Sequence[float]) -> float:
    """The p value for "at least `count` of these are true" (Benjamini and Heller, 2008)."""
    return min(1.0, (len(p_values) - count + 1) * sorted(p_values)[count - 1])


def kendall(values: Sequence[float]) -> tuple[float, float]:
    """Kendall's τ of two values or more with their positions, and its exact two-sided p value."""
    signs = [np.sign(later - earlier) for earlier, later in combinations(values, 2)]
    # In a random order, the nth value is below 0 to n - 1 earlier ones, each equally likely.
    chances = np.ones(1)
    for count in range(2, len(values) + 1):
        chances = np.convolve(chances, np.full(count, 1 / count))
    totals = len(signs) - 2 * np.arange(len(chances))
    as_extreme = chances[np.abs(totals) >= abs(sum(signs))].sum()
    return float(np.mean(signs)), min(1.0, float(as_extreme))
