"""Cuts a fold down to a fraction of its training rows, for learning curves."""

from dataclasses import replace
from math import ceil

import numpy as np

from regbench.core.arrays import Indices
from regbench.core.dataset import Fold

_LEAST_ROWS = 2


def with_fraction(fold: Fold, fraction: float, refits: bool, seed: int) -> Fold:
    """Keep that share of the rows that a fit trains on. The test rows stay the same.

    Under one seed, a smaller fraction's rows are among a larger one's. A protocol that refits
    trains on the validation rows too, so there they are cut down as well.
    """
    generator = np.random.RandomState(seed)

    def subset(rows: Indices) -> Indices:
        count = max(ceil(round(fraction * len(rows), 6)), _LEAST_ROWS)
        return rows[np.sort(generator.permutation(len(rows))[:count])]

    train = subset(fold.train)
    validation = subset(fold.validation) if refits else fold.validation
    return replace(fold, train=train, validation=validation)
