"""Standardisation that knows a constant column when it sees one."""

from dataclasses import dataclass

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.mixture import GaussianMixture

_ROUNDING = 64 * np.finfo(np.float64).eps


def is_constant(values: Floats) -> np.ndarray:
    """Return whether each column's values differ by no more than rounding."""
    return np.asarray(np.ptp(values, axis=0) <= _ROUNDING * np.abs(values).max(axis=0))


@dataclass(frozen=True, eq=False)
class Scaler:
    """Means and population standard deviations of the training rows.

    A constant feature scales to exactly zero on every row, new ones included: nothing was
    learned about it, so it must not move a prediction.
    """

    x_mean: Floats
    x_std: Floats
    y_mean: float
    y_std: float

    @classmethod
    def of(cls, X: Floats, y: Floats) -> "Scaler":
        y_std = (abs(y[0]) or 1.0) if is_constant(y) else y.std()
        x_std = np.where(is_constant(X), np.inf, X.std(axis=0))
        return cls(X.mean(axis=0), x_std, float(y.mean()), float(y_std))

    def features(self, X: Floats) -> Floats:
        return (X - self.x_mean) / self.x_std

    def target(self, y: Floats) -> Floats:
        return (y - self.y_mean) / self.y_std

    def original(self, z: Floats) -> Floats:
        """A standardised prediction, in the target's units."""
        return z * self.y_std + self.y_mean

    def original_mixture(self, mixture: GaussianMixture) -> GaussianMixture:
        return mixture.rescaled(self.y_std, self.y_mean)

    def original_rules(self, rules: Floats) -> tuple[Floats, Floats]:
        """Slopes and intercepts in original units, from standardised rows of (slopes, bias)."""
        slopes = rules[..., :-1] * self.y_std / self.x_std
        return slopes, self.original(rules[..., -1]) - slopes @ self.x_mean


def with_bias(X: Floats) -> Floats:
    """The features followed by a column of ones."""
    return np.column_stack([X, np.ones(len(X), dtype=X.dtype)])
