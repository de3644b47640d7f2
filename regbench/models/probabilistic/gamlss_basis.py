"""An additive design matrix of P-splines (Eilers and Marx 1996)."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import BSpline
from scipy.linalg import block_diag

from regbench.core.arrays import Floats, Indices

_DEGREE = 3
_FEWEST_SMOOTH_VALUES = 5


@dataclass(frozen=True, eq=False)
class AdditiveBasis:
    """An intercept, a column for each linear feature, and cubic B-splines for each smooth one.

    A feature with under five distinct values is linear, and a constant one is left out.
    """

    low: Floats
    high: Floats
    linear: Indices
    smooth: Indices
    intervals: int

    @classmethod
    def of(cls, X: Floats, intervals: int) -> "AdditiveBasis":
        distinct = np.array([len(np.unique(column)) for column in X.T])
        smooth = distinct >= _FEWEST_SMOOTH_VALUES
        linear = ~smooth & (distinct > 1)
        return cls(X.min(0), X.max(0), np.flatnonzero(linear), np.flatnonzero(smooth), intervals)

    def design(self, X: Floats) -> Floats:
        """Return the design matrix, with each feature clipped to its training range."""
        X = X.clip(self.low, self.high)
        knots = np.arange(-_DEGREE, self.intervals + _DEGREE + 1) / self.intervals
        units = ((X[:, j] - self.low[j]) / (self.high[j] - self.low[j]) for j in self.smooth)
        splines = (BSpline.design_matrix(unit, knots, _DEGREE).toarray() for unit in units)
        return np.column_stack([np.ones(len(X)), X[:, self.linear], *splines])

    def roughness(self) -> Floats:
        """The quadratic form that sums each spline's squared second differences."""
        differences = np.diff(np.eye(self.intervals + _DEGREE), n=2, axis=0)
        unpenalised = np.zeros((1 + len(self.linear),) * 2)
        splines = [differences.T @ differences] * len(self.smooth)
        return np.asarray(block_diag(unpenalised, *splines))
