"""How far a score may lie from a published figure, or from an earlier run."""

from dataclasses import dataclass
from math import sqrt
from typing import Literal

from regbench.scoring.intervals import Estimate
from regbench.scoring.metrics import Metric

MOST_FOR_NOISE = 3
"""The largest margin that noise can earn a run, as a multiple of the tolerance."""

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
        """Whether the score is outside the tolerance, but near enough for chance to explain."""
        return self.tolerance < abs(self.ours - self.expected) <= self.noise


def published_tolerance(metric: Metric, published: Estimate, rounding: float) -> float:
    """Return two standard errors of a difference of two runs, or the floor, plus the rounding.

    Only the published spread counts, so a noisy rerun cannot widen its own margin.
    """
    return max(metric.floor(published.mean), 2 * sqrt(2) * published.error) + rounding


def regression(
    metric: Metric, earlier: Estimate, change: Estimate, tolerance: float | None = None
) -> Margin:
    """Return the margin for a `change` from an earlier run, which is paired by fold.

    A regression must exceed the tolerance and twice its own standard error. That error is capped at
    twice that of two unpaired runs, or a few wild folds would widen the margin faster than the
    mean.
    """
    floor = metric.floor(earlier.mean, tolerance)
    noise = 2 * min(change.error, 2 * sqrt(2) * earlier.error)
    margin = max(floor, min(noise, MOST_FOR_NOISE * floor))
    return Margin(metric, earlier.mean + change.mean, earlier.mean, margin, noise)
