"""Missing features, filled in without a look at the test rows."""

import numpy as np

from regbench.core.arrays import Floats, Indices


def impute(X: Floats, train_rows: Indices) -> Floats:
    """X with each NaN replaced by its column's median over the training rows (0 if it has none).

    X is never changed, and is returned as it is if nothing is missing.
    """
    missing = np.isnan(X)
    if not missing.any():
        return X
    filled = X.copy()
    for column in np.flatnonzero(missing.any(axis=0)):
        seen = X[train_rows, column][~missing[train_rows, column]]
        filled[missing[:, column], column] = np.median(seen) if len(seen) else 0.0
    return filled
