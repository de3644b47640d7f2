"""A mean over folds, with its spread in one of the forms that papers print."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import Literal

import numpy as np
from scipy.special import stdtrit

Spread = Literal["sd", "se", "interval"]
"""The standard deviation over folds, the standard error, or a 95% t interval of the mean."""


@dataclass(frozen=True)
class Estimate:
    """A mean and its standard error. The error is zero where there is only one fold."""

    mean: float
    error: float
    folds: int
    """The values that the error comes from: folds, or the test sets that they share."""

    @classmethod
    def of(cls, values: Collection[float], ddof: int = 1, overlap: float = 0.0) -> "Estimate":
        """Estimate a mean. `overlap`, test rows per training row, is Nadeau and Bengio's."""
        scores = np.fromiter(values, float)
        variance = scores.var(ddof=ddof) if len(scores) > 1 else 0.0
        return cls(float(scores.mean()), sqrt(variance * (1 / len(scores) + overlap)), len(scores))

    @classmethod
    def of_groups(cls, groups: Collection[Sequence[float]], overlap: float = 0.0) -> "Estimate":
        """The mean of all the values, with an error from their groups' means alone."""
        means = np.array([np.mean(group) for group in groups])
        weights = np.array([len(group) for group in groups]) / sum(map(len, groups))
        variance = means.var(ddof=1) if len(means) > 1 else 0.0
        error = sqrt(variance * (weights @ weights + overlap))
        return cls(float(means @ weights), error, len(means))

    @classmethod
    def from_width(cls, mean: float, width: float, spread: Spread, folds: int) -> "Estimate":
        return cls(mean, width / _errors_per_width(spread, folds), folds)

    def width(self, spread: Spread) -> float:
        """Return the number that follows the ±, or half the interval."""
        return self.error * _errors_per_width(spread, self.folds)

    @property
    def interval(self) -> tuple[float, float]:
        half = self.width("interval")
        return self.mean - half, self.mean + half

    def shifted(self, shift: float) -> "Estimate":
        return replace(self, mean=self.mean + shift)

    def __neg__(self) -> "Estimate":
        return replace(self, mean=-self.mean)

    def beyond(self, bound: float) -> "Estimate":
        """Return the excess over a bound, as a t test of that bound takes it."""
        return self.shifted(-bound)

    def text(self, spread: Spread | None, decimals: int) -> str:
        """Format it as `5.365 ± 0.367` or `[5.193, 5.537]`, or with no spread as the mean."""
        if spread is None or self.folds < 2:
            return f"{self.mean:z.{decimals}f}"
        if spread == "interval":
            low, high = self.interval
            return f"[{low:z.{decimals}f}, {high:z.{decimals}f}]"
        return f"{self.mean:z.{decimals}f} ± {self.width(spread):.{decimals}f}"


def _errors_per_width(spread: Spread, folds: int) -> float:
    if spread == "interval":
        return float(stdtrit(max(folds - 1, 1), 0.975))
    return sqrt(folds) if spread == "sd" else 1.0
