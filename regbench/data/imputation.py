"""Missing features, filled in without a look at the test rows."""

import numpy as np

from regbench.core.arrays import Floats, Indices


def impute(X: Floats, train_rows: Indices) -> Floats:
    """Return X with each NaN replaced by its column's median over the training rows.

    X is never changed, and is returned as it is if nothing is missing.
    """
    missing = np.isnan(X)
    return np.where(missing, medians(X, train_rows), X) if missing.any() else X


def medians(X: Floats, train_rows: Indices) -> Floats:
    """Return the training rows' median for each column with gaps, and 0 where there is none."""
    missing, values = np.isnan(X), np.zeros(X.shape[1])
    for column in np.flatnonzero(missing.any(axis=0)):
        seen = X[train_rows, column][~missing[train_rows, column]]
        values[column] = np.median(seen) if len(seen) else 0.0
    return values
