"""Tests of the difference between two sets of scores on the same folds."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import isfinite

import numpy as np
from scipy.special import stdtr

from regbench.scoring.intervals import Estimate

ALPHA = 0.05


def gaps(first: Mapping[int, float], second: Mapping[int, float]) -> dict[int, float]:
    """First minus second, on the folds that both have."""
    return {fold: score - second[fold] for fold, score in first.items() if fold in second}


def p_value(gap: Estimate) -> float:
    """Of the two-sided t test that the true difference is zero."""
    if gap.folds < 2 or gap.mean == 0 or not isfinite(gap.error):
        return 1.0
    if gap.error == 0:
        return 0.0
    return float(2 * stdtr(gap.folds - 1, -abs(gap.mean) / gap.error))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) adjustment for a family of tests, in the order given."""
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
