"""Gaussian mixtures, with their scores in closed form."""

from dataclasses import dataclass
from math import pi, sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erf, logsumexp, ndtr, ndtri

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError

MAX_COMPONENTS = 1_000
"""The largest mixture allowed. The time for CRPS grows with its square, so thin a larger one."""


@dataclass(frozen=True, eq=False, init=False)
class GaussianMixture:
    """One mixture per row. The arguments broadcast to the shape (rows, components)."""

    weights: Floats
    means: Floats
    stds: Floats

    def __init__(self, weights: ArrayLike, means: ArrayLike, stds: ArrayLike) -> None:
        parts = [np.asarray(part, dtype=np.float64) for part in (weights, means, stds)]
        try:
            weights, means, stds = np.broadcast_arrays(*parts)
        except ValueError:
            shapes = ", ".join(str(part.shape) for part in parts)
            raise ModelError(f"weights, means and spreads differ in shape: {shapes}") from None
        _check(weights, means, stds)
        object.__setattr__(self, "weights", weights / weights.sum(axis=1, keepdims=True))
        object.__setattr__(self, "means", means)
        object.__setattr__(self, "stds", stds)

    @classmethod
    def normal(cls, mean: ArrayLike, std: ArrayLike) -> "GaussianMixture":
        """Return one Normal for each row."""
        return cls(1.0, np.reshape(mean, (-1, 1)), np.reshape(std, (-1, 1)))

    def __len__(self) -> int:
        return len(self.means)

    @property
    def mean(self) -> Floats:
        return np.asarray((self.weights * self.means).sum(axis=1))

    @property
    def std(self) -> Floats:
        second_moments = self.stds**2 + (self.means - self.mean[:, None]) ** 2
        return np.asarray(np.sqrt((self.weights * second_moments).sum(axis=1)))

    def rescaled(self, scale: float, shift: float) -> "GaussianMixture":
        """The distribution of `scale * y + shift`, for a positive scale."""
        return GaussianMixture(self.weights, self.means * scale + shift, self.stds * scale)

    def logpdf(self, y: Floats) -> Floats:
        z = (y[:, None] - self.means) / self.stds
        with np.errstate(divide="ignore"):  # A weight may be zero.
            terms = np.log(self.weights) - 0.5 * z**2 - np.log(self.stds * sqrt(2 * pi))
        return np.asarray(logsumexp(terms, axis=1))

    def cdf(self, y: Floats) -> Floats:
        return np.asarray((self.weights * ndtr((y[:, None] - self.means) / self.stds)).sum(axis=1))

    def quantile(self, level: float) -> Floats:
        """Find the quantile by bisection between those of the components, which bracket it."""
        own = self.means + self.stds * ndtri(level)
        low, high = own.min(axis=1), own.max(axis=1)
        for _ in range(40 if own.shape[1] > 1 else 0):
            middle = (low + high) / 2
            below = self.cdf(middle) < level
            low, high = np.where(below, middle, low), np.where(below, high, middle)
        return np.asarray((low + high) / 2)

    def reaches(self, level: float) -> bool:
        return True

    def crps(self, y: Floats) -> Floats:
        """Return E|X - y| - E|X - X'| / 2, a component at a time to keep memory linear."""
        w, mu, sigma = self.weights, self.means, self.stds
        crps = (w * _mean_absolute(y[:, None] - mu, sigma)).sum(axis=1)
        crps -= (w**2 * sigma).sum(axis=1) / sqrt(pi)
        for i in range(1, w.shape[1]):
            gaps = _mean_absolute(mu[:, [i]] - mu[:, :i], np.hypot(sigma[:, [i]], sigma[:, :i]))
            crps -= w[:, i] * (w[:, :i] * gaps).sum(axis=1)
        return np.asarray(crps)


def _mean_absolute(mean: Floats, std: Floats) -> Floats:
    """Return E|X| for a Normal X."""
    z = mean / std
    return np.asarray(mean * erf(z / sqrt(2)) + std * sqrt(2 / pi) * np.exp(-0.5 * z**2))


def _check(weights: Floats, means: Floats, stds: Floats) -> None:
    if means.ndim != 2:
        raise ModelError(f"a mixture needs the shape (rows, components), not {means.shape}")
    if means.shape[1] > MAX_COMPONENTS:
        raise ModelError(f"a mixture has {means.shape[1]} components; thin it to {MAX_COMPONENTS}")
    for name, part in (("weight", weights), ("mean", means), ("spread", stds)):
        if not np.isfinite(part).all():
            raise ModelError(f"a predicted {name} is NaN or infinite")
    if (stds <= 0).any():
        raise ModelError(f"a predicted spread is negative or zero ({stds.min():g})")
    if (weights < 0).any() or not np.allclose(weights.sum(axis=1), 1, atol=1e-4):
        raise ModelError("a row's mixture weights must be non-negative and sum to 1")
