"""A protocol's folds for a table of which only the number of rows matters."""

import numpy as np

from regbench.core.dataset import Dataset
from regbench.protocols import find_protocol


def make_folds(protocol, rows):
    blank = Dataset("the table", np.empty((rows, 0)), np.zeros(rows), (), "")
    return find_protocol(protocol).folds(blank)


def training_rows(protocol, rows):
    """Count the first fold's training rows, without its validation rows."""
    return len(make_folds(protocol, rows)[0].train)
