"""Turns what skpro, quantile-forest and a transformed target predict into distributions."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.empirical import FINE_LEVELS, Quantiles, Samples
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Distribution
from regbench.distributions.continuous import Continuous
from regbench.distributions.rows import as_floats

_TAIL = 1e-6
"""The mass at each end beyond which a target's transformer need not have an inverse."""


def from_quantile_forest(model: Any, X: Floats) -> Quantiles:
    return Quantiles(FINE_LEVELS, model.predict(X, quantiles=list(FINE_LEVELS)))


def from_skpro(model: Any, X: Floats) -> Any:
    """Return a density where skpro has an exact one, and quantiles otherwise."""
    predicted, rows = model.predict_proba(X), len(X)

    def ask(method: Any, values: Floats) -> Floats:
        return as_floats(method(values.reshape(rows, 1))).ravel()

    if type(predicted).__name__ == "Normal":
        mean, variance = (as_floats(each).ravel() for each in (predicted.mean(), predicted.var()))
        return GaussianMixture.normal(mean, np.sqrt(variance))
    exact = set(predicted.get_tag("capabilities:exact"))
    is_continuous = predicted.get_tag("distr:measuretype") == "continuous"
    if is_continuous and "cdf" in exact and exact & {"pdf", "log_pdf"}:
        return SimpleNamespace(
            cdf=lambda y: ask(predicted.cdf, y), logpdf=lambda y: ask(predicted.log_pdf, y)
        )
    values = [ask(predicted.ppf, np.full(rows, level)) for level in FINE_LEVELS]
    return Quantiles(FINE_LEVELS, np.column_stack(values))


def in_original_units(inner: Distribution, transformer: Any) -> Distribution | None:
    """Carry a distribution of the transformed target back through a fitted transformer.

    Returns None unless the transformer rises, and can be undone wherever the distribution has mass.
    """

    def forward(y: Floats) -> Floats:
        return _apply(transformer.transform, y)

    def back(z: Floats) -> Floats:
        return _apply(transformer.inverse_transform, z)

    if isinstance(inner, Samples):
        return Samples(back(inner.draws))
    if isinstance(inner, Quantiles):
        values = back(inner.values)
        return Quantiles(inner.levels, values) if (np.diff(values) >= 0).all() else None
    marks = np.array([inner.quantile(level) for level in (_TAIL, 0.25, 0.75, 1 - _TAIL)])
    originals, spread = back(marks), marks[2] - marks[1]
    if not (np.isfinite(originals).all() and (np.diff(originals, axis=0) > 0).all()):
        return None
    if not (np.abs(forward(originals) - marks) < 1e-3 * spread).all():
        return None
    lowest, highest = originals[0], originals[-1]

    def cdf(y: Floats) -> Floats:
        inside = inner.cdf(forward(y.clip(lowest, highest)))
        return np.select([y < lowest, y > highest], [0.0, 1.0], inside)

    def logpdf(y: Floats) -> Floats:
        z, step = forward(y), 1e-4 * spread
        is_possible = np.isfinite(z)
        z = np.where(is_possible, z, marks[1])
        density = inner.logpdf(z)
        assert density is not None
        slope = (back(z + step) - back(z - step)) / (2 * step)
        return np.where(is_possible, density - np.log(slope), -np.inf)

    return Continuous(len(spread), cdf, logpdf, own_quantile=lambda p: back(inner.quantile(p[0])))


def _apply(method: Any, values: Floats) -> Floats:
    with np.errstate(all="ignore"):  # A value outside the transformer's domain becomes NaN.
        return as_floats(method(values.reshape(-1, 1))).reshape(values.shape)
