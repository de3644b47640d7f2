"""A Normal whose mean and log spread are both additive in the features."""

from math import inf, log

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from regbench.core.arrays import Floats
from regbench.core.mixture import GaussianMixture
from regbench.models.base import ProbabilisticRegressor, Rows, estimator
from regbench.models.probabilistic.gamlss_basis import AdditiveBasis
from regbench.models.scaling import Scaler
from regbench.models.settings import Count, NonNegative

_LOG_STD_RANGE = log(1e-3), log(1e3)  # In the target's standard deviations.
_RIDGE = 0.01  # Each spline repeats the intercept, and columns may repeat each other.
_HALVINGS = 20


@estimator
class GAMLSS(ProbabilisticRegressor):
    """GAMLSS (Rigby and Stasinopoulos 2005) for a Normal target, with one P-spline per feature.

    Fisher scoring alternates between the mean and the log spread, halving a step that raises the
    penalised deviance. Each step solves for all features at once, instead of backfitting, and
    they share a smoothing weight. The spread has a floor of 0.001 standard deviations of the
    target.

    Parameters
    ----------
    mean_smoothing, spread_smoothing : The weights on the splines' squared second differences,
        against the deviance of the standardised target.
    intervals : Of equal width, between a spline's knots.
    max_iter : The most cycles.
    tol : Stop when a cycle lowers the penalised deviance by less.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import GAMLSS
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = GAMLSS(intervals=5).fit(X, y)
    >>> mean, std = model.predict(X[:3], return_std=True)
    >>> mean.shape, std.shape
    ((3,), (3,))
    """

    mean_smoothing: NonNegative = 1000.0
    spread_smoothing: NonNegative = 10000.0
    intervals: Count = 20
    max_iter: Count = 20
    tol: NonNegative = 0.001

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        self.scaler_ = Scaler.of(*train)
        X, y = train.scaled(self.scaler_)
        self.basis_ = AdditiveBasis.of(X, self.intervals)
        design, roughness = self.basis_.design(X), self.basis_.roughness()
        ridge = _RIDGE * np.eye(len(roughness))
        mean_penalty = self.mean_smoothing * roughness + ridge
        spread = _SpreadScoring(design, self.spread_smoothing * roughness + ridge)
        spread_coef: Floats = np.zeros(len(roughness))
        deviance = fall = inf
        self.n_iter_ = 0
        while fall >= self.tol and self.n_iter_ < self.max_iter:
            mean_coef = _fit_mean(design, y, np.exp(_log_std(design, spread_coef)), mean_penalty)
            spread_coef, lowered = spread.step(spread_coef, y - design @ mean_coef)
            lowered += float(mean_coef @ mean_penalty @ mean_coef)
            deviance, fall = lowered, deviance - lowered
            self.n_iter_ += 1
        self.mean_coef_, self.spread_coef_ = mean_coef, spread_coef

    def _distribution(self, X: Floats) -> GaussianMixture:
        design = self.basis_.design(self.scaler_.features(X))
        std = np.exp(_log_std(design, self.spread_coef_))
        return self.scaler_.original_mixture(GaussianMixture.normal(design @ self.mean_coef_, std))


def _log_std(design: Floats, coef: Floats) -> Floats:
    return np.clip(design @ coef, *_LOG_STD_RANGE)


def _fit_mean(design: Floats, y: Floats, std: Floats, penalty: Floats) -> Floats:
    """Penalised least squares with weights 1 / std**2: the exact minimum, given the spread."""
    weighted = design / std[:, None]
    information = cho_factor(weighted.T @ weighted + penalty)
    return np.asarray(cho_solve(information, (y / std) @ weighted))


class _SpreadScoring:
    """Fisher scoring of the log spread. Its weight is 2 on every row, so it is factorised once."""

    def __init__(self, design: Floats, penalty: Floats) -> None:
        self.design, self.penalty = design, penalty
        self.information = cho_factor(2 * (design.T @ design) + penalty)

    def step(self, coef: Floats, residual: Floats) -> tuple[Floats, float]:
        """Return coefficients that are no worse, and their deviance."""
        r = residual / np.exp(_log_std(self.design, coef))
        step = cho_solve(self.information, (r**2 - 1) @ self.design - self.penalty @ coef)
        before = self.deviance(coef, residual)
        for _ in range(_HALVINGS):
            if (after := self.deviance(coef + step, residual)) < before:
                return coef + step, after
            step /= 2
        return coef, before

    def deviance(self, coef: Floats, residual: Floats) -> float:
        """Return the deviance, with the spread's penalty and without the constant."""
        log_std = _log_std(self.design, coef)
        misfit = np.sum((residual / np.exp(log_std)) ** 2 + 2 * log_std)
        return float(misfit + coef @ self.penalty @ coef)
