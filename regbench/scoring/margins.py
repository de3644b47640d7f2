"""How far a score may lie from a published figure, or from an earlier run."""

from dataclasses import dataclass
from math import sqrt
from typing import Literal

from regbench.scoring.intervals import Estimate
from regbench.scoring.metrics import Metric

MOST_FOR_NOISE = 3
"""However noisy a run is, its margin is at most so many times the tolerance."""

Side = Literal["within", "better", "worse"]


@dataclass(frozen=True)
class Margin:
    """A mean score set against the one expected."""

    metric: Metric
    ours: float
    expected: float
    tolerance: float
    noise: float = 0.0
    """Two standard errors of the difference, where that is known."""

    @property
    def side(self) -> Side:
        if abs(self.ours - self.expected) <= self.tolerance:
            return "within"
        closer = self.metric.loss(self.ours) < self.metric.loss(self.expected)
        return "better" if closer else "worse"

    @property
    def excess(self) -> float:
        """How far the score lies outside the tolerance. It is negative inside."""
        return abs(self.ours - self.expected) - self.tolerance

    @property
    def in_the_noise(self) -> bool:
        """It is outside the tolerance, but chance could have put it there."""
        return self.tolerance < abs(self.ours - self.expected) <= self.noise


def published_tolerance(metric: Metric, published: Estimate, rounding: float) -> float:
    """Two standard errors of the difference of two such runs, or the floor, plus the rounding.

    Only the published spread counts, so a noisy rerun cannot widen its own margin.
    """
    return max(metric.floor(published.mean), 2 * sqrt(2) * published.error) + rounding


def regression(
    metric: Metric, earlier: Estimate, change: Estimate, tolerance: float | None = None
) -> Margin:
    """`change` is paired by fold. It must pass the tolerance, and twice its own standard error.

    That error is capped at twice what two unpaired runs like the earlier one would have. Otherwise
    a few folds that blow up would widen the margin faster than they move the mean.
    """
    floor = metric.floor(earlier.mean, tolerance)
    noise = 2 * min(change.error, 2 * sqrt(2) * earlier.error)
    margin = max(floor, min(noise, MOST_FOR_NOISE * floor))
    return Margin(metric, earlier.mean + change.mean, earlier.mean, margin, noise)
