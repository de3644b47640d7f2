"""Distributions given as samples or as quantiles. They have no density, and so no NLL."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError

_ROUNDING = 1e-7
"""Levels this close count as equal, since 0.5 - 0.45 and a float32's 0.05 are not exactly 0.05."""

FINE_LEVELS = np.arange(1, 200) / 200
"""Levels for a model that can give any quantile. They hold the ends of every scored interval."""


class Samples:
    """Equally likely values for each row, such as random draws, in the shape (rows, draws)."""

    def __init__(self, draws: ArrayLike) -> None:
        self.draws = _sorted_rows(draws, "samples")

    def __len__(self) -> int:
        return len(self.draws)

    @property
    def count(self) -> int:
        """The number of values for each row."""
        return int(self.draws.shape[1])

    def crps(self, y: Floats) -> Floats:
        """Return the exact CRPS of the values as given.

        The "fair" estimator, which never pairs a value with itself, is sound only for independent
        draws. Under it, two values far either side of the target would score zero.
        """
        errors = self.draws - y[:, None]
        return np.asarray(np.abs(errors).mean(axis=1) - _half_mean_gap(errors))

    def cdf(self, y: Floats) -> Floats:
        return np.asarray((self.draws <= y[:, None]).mean(axis=1))

    def quantile(self, level: float) -> Floats:
        return np.asarray(np.quantile(self.draws, level, axis=1))

    def reaches(self, level: float) -> bool:
        """Return whether m draws cover `level`. About 1 / (m + 1) lies beyond each end."""
        beyond = 1 / (self.count + 1)
        return _between(level, beyond, 1 - beyond)

    def logpdf(self, y: Floats) -> None:
        return None


class ScaledSamples(Samples):
    """One set of residuals, which each row stretches by a positive scale and adds to its centre.

    It scores as `Samples` of those values would, without ever holding rows × residuals of them.
    """

    def __init__(self, centres: Floats, scales: Floats, residuals: Floats) -> None:
        self.centres, self.scales = centres, scales
        self.residuals = _sorted_rows([residuals], "samples")[0]

    def __len__(self) -> int:
        return len(self.centres)

    @cached_property
    def draws(self) -> Floats:  # type: ignore[override]
        return np.asarray(self.centres[:, None] + np.outer(self.scales, self.residuals))

    @property
    def count(self) -> int:
        return len(self.residuals)

    def crps(self, y: Floats) -> Floats:
        z = (y - self.centres) / self.scales
        below = np.searchsorted(self.residuals, z)
        sums = np.append(0, self.residuals.cumsum())
        distances = z * (2 * below - self.count) + sums[-1] - 2 * sums[below]
        return np.asarray(self.scales * (distances / self.count - _half_mean_gap(self.residuals)))

    def cdf(self, y: Floats) -> Floats:
        z = (y - self.centres) / self.scales
        return np.asarray(np.searchsorted(self.residuals, z, side="right") / self.count)

    def quantile(self, level: float) -> Floats:
        return np.asarray(self.centres + self.scales * np.quantile(self.residuals, level))


class Quantiles:
    """Each row's quantiles at rising `levels`, in the shape (rows, levels).

    They stand for the distribution that is linear between them and has no mass beyond them. Its
    exact CRPS is scored: a mean pinball loss over a few levels could come out too low.
    """

    def __init__(self, levels: ArrayLike, values: ArrayLike) -> None:
        self.levels = np.asarray(levels, dtype=np.float64)
        self.values = _sorted_rows(values, "quantiles")
        if self.levels.shape != self.values.shape[1:]:
            raise ModelError(f"{self.values.shape[1]} quantiles for {self.levels.size} levels")
        if not (self.levels[0] >= 0 and self.levels[-1] <= 1 and (np.diff(self.levels) > 0).all()):
            raise ModelError("quantile levels must rise and lie between 0 and 1")

    def __len__(self) -> int:
        return len(self.values)

    def crps(self, y: Floats) -> Floats:
        """Integrate (F - [x >= y])^2 over each straight piece, to the left and right of y."""
        low, high = self.levels[:-1], self.levels[1:]
        share = self._passed(y)
        cut = low + share * (high - low)
        pieces = share * mean_square(low, cut) + (1 - share) * mean_square(1 - cut, 1 - high)
        outside = np.abs(y - np.clip(y, self.values[:, 0], self.values[:, -1]))
        return np.asarray((pieces * np.diff(self.values)).sum(axis=1) + outside)

    def cdf(self, y: Floats) -> Floats:
        inside = self.levels[0] + self._passed(y) @ np.diff(self.levels)
        return np.select([y < self.values[:, 0], y >= self.values[:, -1]], [0.0, 1.0], inside)

    def quantile(self, level: float) -> Floats:
        weights = [np.interp(level, self.levels, unit) for unit in np.eye(len(self.levels))]
        return np.asarray(self.values @ weights)

    def reaches(self, level: float) -> bool:
        return _between(level, self.levels[0], self.levels[-1])

    def logpdf(self, y: Floats) -> None:
        return None

    def _passed(self, y: Floats) -> Floats:
        """Return the share of each piece that lies left of y."""
        lengths, reach = np.diff(self.values), y[:, None] - self.values[:, :-1]
        passed = reach.clip(0, lengths)
        return np.asarray(np.divide(passed, lengths, out=1.0 * (reach >= 0), where=lengths > 0))


def _half_mean_gap(values: Floats) -> Floats:
    """Return E|X - X'| / 2 for equally likely values that are sorted along the last axis."""
    count = values.shape[-1]
    return np.asarray(values @ (2 * np.arange(count) - count + 1) / count**2)


def _between(level: float, lowest: float, highest: float) -> bool:
    return bool(lowest - _ROUNDING <= level <= highest + _ROUNDING)


def mean_square(start: Floats, end: Floats) -> Floats:
    """Return the mean square of a straight line between two values."""
    return (start**2 + start * end + end**2) / 3


def _sorted_rows(values: ArrayLike, kind: str) -> Floats:
    array = np.asarray(values, dtype=np.float64)
    if array.ndim != 2 or array.shape[1] < 2:
        raise ModelError(f"{kind} need the shape (rows, two or more), not {array.shape}")
    if not np.isfinite(array).all():
        raise ModelError(f"one of the predicted {kind} is NaN or infinite")
    return np.sort(array, axis=1)
