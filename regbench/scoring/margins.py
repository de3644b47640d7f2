"""How far a score may lie from a published figure, or from an earlier run."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt
from statistics import fmean
from typing import Literal

from regbench.core.choices import Metric
from regbench.scoring.intervals import Estimate
from regbench.scoring.paired import difference

RELATIVE_FLOOR = 0.03
NLL_FLOOR = 0.05

Side = Literal["within", "better", "worse"]


@dataclass(frozen=True)
class Margin:
    """A mean score set against the one expected. Lower is better."""

    ours: float
    expected: float
    tolerance: float

    @property
    def side(self) -> Side:
        if abs(self.ours - self.expected) <= self.tolerance:
            return "within"
        return "better" if self.ours < self.expected else "worse"


def is_nll(metric: Metric) -> bool:
    return metric in ("nll", "nll_z")


def scale(metric: Metric, value: float) -> float:
    """What a tolerance is a share of. NLL is a logarithm, so its differences are ratios already."""
    return 1.0 if is_nll(metric) else abs(value)


def floor(metric: Metric, expected: float, tolerance: float | None = None) -> float:
    if tolerance is None:
        tolerance = NLL_FLOOR if is_nll(metric) else RELATIVE_FLOOR
    return tolerance * scale(metric, expected)


def published_tolerance(metric: Metric, published: Estimate, rounding: float) -> float:
    """Two standard errors of the difference of two such runs, or the floor, plus the rounding.

    Only the published spread counts, so a noisy rerun cannot widen its own margin.
    """
    return max(floor(metric, published.mean), 2 * sqrt(2) * published.error) + rounding


def regression(
    metric: Metric,
    ours: Mapping[int, float],
    earlier: Mapping[int, float],
    tolerance: float | None = None,
) -> Margin:
    """Paired by fold: a change must pass the tolerance, and twice its own standard error.

    That error is capped at twice what two unpaired runs like the earlier one would have. Otherwise
    a few folds that blow up would widen the margin faster than they move the mean.
    """
    expected = Estimate.of([earlier[fold] for fold in ours])
    error = min(difference(ours, earlier).error, 2 * sqrt(2) * expected.error)
    margin = max(floor(metric, expected.mean, tolerance), 2 * error)
    return Margin(fmean(ours.values()), expected.mean, margin)
