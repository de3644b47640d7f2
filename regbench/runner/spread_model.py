"""Gives a bagged point model a Student-t distribution, learned from its out-of-fold residuals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, stats
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.model_selection import cross_val_predict

from regbench.core.arrays import Floats, Indices
from regbench.core.prediction import Distribution
from regbench.distributions import as_distribution
from regbench.models.scaling import Scaler

_FLOOR = 1e-3
"""The least scale, as a share of the residuals' standard deviation."""

_DEGREES_OF_FREEDOM = (1.1, 200.0)
"""The range of the degrees of freedom. It starts above 1, so that the distribution has a mean."""


@dataclass(frozen=True)
class SpreadModel:
    trees: Any
    """The trees that predict a residual's size from the features and the point forecast."""
    scaler: Scaler
    """The trees get standardised numbers, since they take very small differences for none."""
    floor: float
    multiplier: float
    degrees_of_freedom: float

    @classmethod
    def fit(
        cls,
        X: Floats,
        y: Floats,
        out_of_fold: Floats,
        unbiased: Indices,
        grouped_folds: Sequence[tuple[Indices, Indices]] | None,
        seed: int,
    ) -> "SpreadModel":
        """Fit the scales on all rows, and the multiplier and the tails on the `unbiased` rows.

        Each row's scale must come from trees that did not see it. Where rows come in groups, the
        trees must not have seen its group either, so they are fitted across `grouped_folds`.
        """
        features, residuals = np.column_stack([X, out_of_fold]), y - out_of_fold
        scaler = Scaler.of(features, np.abs(residuals))
        features, sizes = scaler.features(features), scaler.target(np.abs(residuals))
        trees = ExtraTreesRegressor(
            100, min_samples_leaf=10, max_features=0.5, bootstrap=True, random_state=seed
        )
        if grouped_folds:
            predicted = cross_val_predict(trees, features, sizes, cv=grouped_folds)
            trees.fit(features, sizes)
        else:
            predicted = trees.set_params(oob_score=True).fit(features, sizes).oob_prediction_
        rounding = np.finfo(np.float64).eps * np.abs(y).max()  # A perfect fit still needs a spread.
        floor = max(_FLOOR * float(residuals.std()), float(rounding))
        scales = scaler.original(predicted).clip(floor)
        return cls(trees, scaler, floor, *_fit_student_t((residuals / scales)[unbiased]))

    def around(self, X: Floats, point: Floats) -> Distribution:
        features = self.scaler.features(np.column_stack([X, point]))
        scales = self.scaler.original(self.trees.predict(features)).clip(self.floor)
        student = stats.t(self.degrees_of_freedom, point, self.multiplier * scales)
        return as_distribution(student, len(point))


def _fit_student_t(z: Floats) -> tuple[float, float]:
    """Return the most likely scale and degrees of freedom of a Student-t around zero."""

    def loss(logs: Floats) -> float:
        scale, degrees = np.exp(logs)
        return float(-stats.t.logpdf(z, degrees, scale=scale).mean())

    bounds = np.log([(_FLOOR, 1 / _FLOOR), _DEGREES_OF_FREEDOM])
    scale, degrees = np.exp(optimize.minimize(loss, np.log([1.0, 5.0]), bounds=bounds).x)
    return float(scale), float(degrees)
