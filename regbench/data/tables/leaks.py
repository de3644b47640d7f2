"""Warnings about features that give the target away."""

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.dataset import Dataset
from regbench.data.imputation import impute

_CORRELATION = 0.995
_ROWS = 2_000
"""Evenly spaced rows are enough to see a relation this close."""
_COLUMNS = 200
"""Beyond this, looking for an exact linear relation would slow the reading."""


def leak_warnings(dataset: Dataset) -> list[str]:
    step = max(1, len(dataset.y) // _ROWS)
    X, y = dataset.X[::step], dataset.y[::step]
    warnings = [
        f"Warning: {name!r} all but equals the target (correlation {r:.4f}). "
        "If it would not be known when predicting, --drop it."
        for name, x in zip(dataset.features, X.T, strict=True)
        if abs(r := _correlation(x, y)) > _CORRELATION
    ]
    if warnings or X.shape[1] > min(_COLUMNS, len(y) / 2) or not y.std():
        return warnings
    X = impute(X, np.arange(len(y)))
    X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    z = (y - y.mean()) / y.std()
    weights = np.linalg.lstsq(X, z, rcond=1e-10)[0]
    if (z - X @ weights).std() > 1e-6:
        return []
    parts = [name for name, w in zip(dataset.features, weights, strict=True) if abs(w) > 1e-4]
    return [f"Warning: the target is an exact linear function of {', '.join(parts)}."]


def _correlation(x: Floats, y: Floats) -> float:
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    if len(x) < 10 or not x.std() * y.std():
        return 0.0
    return float(((x - x.mean()) * (y - y.mean())).mean() / (x.std() * y.std()))
