"""Warnings about a table that can be read but would give misleading scores."""

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.dataset import Dataset
from regbench.data.imputation import impute

_CORRELATION = 0.995
_ROWS = 2_000
"""The number of evenly spaced rows that are examined, which is enough for so close a relation."""
_COLUMNS = 200
"""The most columns that are searched for an exact linear relation. More would slow the reading."""
_ROUGHEST = 0.05
"""The largest share of the target's spread that is put down to rounding."""


def leaking_columns(dataset: Dataset) -> list[str]:
    """Describe each feature that may give the target away."""
    step = max(1, len(dataset.y) // _ROWS)
    X, y = dataset.X[::step], dataset.y[::step]
    counters = [
        f"The column {name!r} counts the rows. Unless their order is a feature, --drop it."
        for name, x in zip(dataset.features, X.T, strict=True)
        if x[0] in (0, 1) and (np.diff(x) == step).all()
    ]
    return counters + (_near_copies(dataset.features, X, y) or _exact_sum(dataset.features, X, y))


def totals(dataset: Dataset) -> list[str]:
    others, last = dataset.y[:-1], dataset.y[-1]
    if abs(last) > abs(others).max() and np.isclose(last, others.sum(), rtol=1e-4, atol=0):
        return ["Warning: the last row's target is the sum of the rest. Delete any totals."]
    return []


def _near_copies(features: tuple[str, ...], X: Floats, y: Floats) -> list[str]:
    return [
        f"The column {name!r} all but equals the target (correlation {r:.4f}). "
        "If it would not be known when predicting, --drop it."
        for name, x in zip(features, X.T, strict=True)
        if abs(r := _correlation(x, y)) > _CORRELATION
    ]


def _exact_sum(features: tuple[str, ...], X: Floats, y: Floats) -> list[str]:
    if X.shape[1] > min(_COLUMNS, len(y) / 2) or not y.std():
        return []
    X = impute(X, np.arange(len(y)))
    scales = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    Z, z = (X - X.mean(axis=0)) / scales, (y - y.mean()) / y.std()
    weights = np.linalg.lstsq(Z, z, rcond=1e-10)[0]
    residual = (z - Z @ weights).std()
    if residual > _ROUGHEST:
        return []
    used = abs(weights) > max(1e-4, residual)
    parts = ", ".join(np.array(features)[used])
    if residual <= 1e-6:
        return [f"The target is an exact linear function of {parts}."]
    steps = np.array([_rounding(x) for x in X.T]) * weights / scales
    # Rounding to a step adds a uniform error, whose variance is a twelfth of the step squared.
    expected = np.sqrt(((steps**2).sum() + (_rounding(y) / y.std()) ** 2) / 12)
    if residual > 1.25 * expected:
        return []
    return [f"The target is an exact linear function of {parts}, but for rounding."]


def _rounding(values: Floats) -> float:
    """The power of ten that the values were rounded to, or 0. A few levels are taken as exact."""
    if len(np.unique(values)) > 10:
        for digits in range(-3, 9):
            if np.allclose(values, values.round(digits), rtol=1e-12, atol=0):
                return 10.0**-digits
    return 0.0


def _correlation(x: Floats, y: Floats) -> float:
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    if len(x) < 10 or not x.std() * y.std():
        return 0.0
    return float(((x - x.mean()) * (y - y.mean())).mean() / (x.std() * y.std()))
