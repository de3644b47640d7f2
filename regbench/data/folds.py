"""The folds of a protocol that needs only the number of rows, for scripts that fit by hand."""

import numpy as np

from regbench.core.dataset import Dataset, Fold
from regbench.protocols import find_protocol


def make_folds(protocol: str, rows: int) -> list[Fold]:
    blank = Dataset("the table", np.empty((rows, 0)), np.zeros(rows), (), "")
    return find_protocol(protocol).folds(blank)


def training_rows(protocol: str, rows: int) -> int:
    """The size of the first fold's training part, without its validation rows."""
    return len(make_folds(protocol, rows)[0].train)
