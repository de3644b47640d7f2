"""The paired tests that benchmarks/paired_tests.py chooses among, each on many datasets at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import stats
from scipy.special import stdtrit

from benchmarks.paired_scenarios import Scores
from regbench.core.arrays import Floats

TEST_SETS, FITS = 5, 4
"""Under nested-cv, folds 4i to 4i + 3 share a test set."""

Interval = tuple[Floats, Floats]
"""The ends of each dataset's 95% interval. A test finds a difference if zero is outside."""

Test = Callable[[Scores, Sequence[int]], Interval]
"""It tests the given folds of the scores."""

Gaps = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""It turns two learners' scores into the gaps behind an interval's lower and upper end."""


def plain(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    return first - second, first - second


def usual_range(gaps: Floats, deviations: float) -> tuple[Floats, Floats]:
    """Return the median, less and plus so many robust standard deviations."""
    median = np.median(gaps, axis=1, keepdims=True)
    reach = deviations * stats.median_abs_deviation(gaps, axis=1, scale="normal")[:, None]
    return median - reach, median + reach


def capped_wins(deviations: float) -> Gaps:
    """Cap the winner's largest wins, and leave its losses whole."""

    def gaps(first: Floats, second: Floats) -> tuple[Floats, Floats]:
        least, most = usual_range(first - second, deviations)
        return np.minimum(first - second, most), np.maximum(first - second, least)

    return gaps


def log_ratios(limit: float = np.inf, deviations: float | None = None) -> Gaps:
    """Clip the log ratios on both sides, at a fixed limit or around their median."""

    def gaps(first: Floats, second: Floats) -> tuple[Floats, Floats]:
        ratios = np.log(first / second)
        clipped = ratios.clip(*usual_range(ratios, deviations) if deviations else (-limit, limit))
        return clipped, clipped

    return gaps


GAPS: dict[str, Gaps] = {
    "plain gaps": plain,
    **{f"wins capped at {count} sd": capped_wins(count) for count in (2, 3, 5)},
    "log ratios": log_ratios(),
    "log ratios within 0.2": log_ratios(limit=0.2),
    "log ratios within 3 sd": log_ratios(deviations=3),
}


class Moments(NamedTuple):
    mean: Floats
    between: Floats
    within: Floats
    sizes: list[int]
    """The number of fits on each test set."""


@lru_cache
def moments(scores: Scores, gaps: str, folds: tuple[int, ...]) -> list[Moments]:
    """Summarise the gaps behind each end of the interval, once for all the candidates."""
    numbers, found = np.array(folds) // FITS, []
    if len(set(numbers)) < TEST_SETS:  # So few cannot show which gaps are unusual.
        gaps = "plain gaps"
    for values in GAPS[gaps](scores.first[:, folds], scores.second[:, folds]):
        sets = [values[:, numbers == number] for number in np.unique(numbers)]
        between = np.var([each.mean(axis=1) for each in sets], axis=0, ddof=1)
        squares = sum(each.var(axis=1) * each.shape[1] for each in sets)
        within = squares / max(len(folds) - len(sets), 1)
        found.append(Moments(values.mean(axis=1), between, within, [x.shape[1] for x in sets]))
    return found


@dataclass(frozen=True)
class OnTestSets:
    """A t test of the test sets' means. B is their variance, and W that between a set's fits."""

    gaps: str
    between: float = 0.0
    """The share of B that is added to the plain variance where every set has all its fits."""
    within: float = 0.0
    """The share of W that is added there."""
    single: float = 0.0
    """The share of B that is added where every set has one fit."""

    def __call__(self, scores: Scores, folds: Sequence[int]) -> Interval:
        lower, upper = moments(scores, self.gaps, tuple(folds))
        return self._interval(lower)[0], self._interval(upper)[1]

    def _interval(self, gaps: Moments) -> Interval:
        """Between those two cases, blend them by the share of the sets' further fits in hand."""
        sets, folds = len(gaps.sizes), sum(gaps.sizes)
        weights = np.array(gaps.sizes) / folds
        further = (folds - sets) / (sets * (FITS - 1))
        whole = self.between * gaps.between + self.within * gaps.within
        added = further * whole + (1 - further) * self.single * gaps.between
        return t_interval(gaps.mean, weights @ weights * gaps.between + added, sets - 1)


def on_all_folds() -> list[OnTestSets]:
    between, within = (0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3), (0, 0.05, 0.1, 0.15, 0.2, 0.3)
    return [OnTestSets(*each) for each in product(GAPS, between, within)]


SINGLE = (0, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.8, 1)
"""The candidates for `OnTestSets.single`."""


def uncorrected(scores: Scores, folds: Sequence[int]) -> Interval:
    """Test the folds as if they were independent."""
    gaps = (scores.first - scores.second)[:, folds]
    return t_interval(gaps.mean(axis=1), gaps.var(axis=1, ddof=1) / len(folds), len(folds) - 1)


def t_interval(mean: Floats, variance: Floats, degrees: int) -> Interval:
    half = stdtrit(degrees, 0.975) * np.sqrt(variance)
    return mean - half, mean + half


def widened(overlap: float, scores: Scores, folds: Sequence[int]) -> Interval:
    """Return Nadeau and Bengio's intervals for any overlap."""
    gaps = (scores.first - scores.second)[:, folds]
    variance = gaps.var(axis=1, ddof=1) * (1 / len(folds) + overlap)
    return t_interval(gaps.mean(axis=1), variance, len(folds) - 1)
