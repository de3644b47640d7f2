"""The 20 folds of each protocol. They depend on the number of rows alone."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from regbench.core.arrays import Indices
from regbench.core.choices import FOLDS, Protocol
from regbench.core.dataset import Fold

_OUTER, _INNER = 5, 4


def make_folds(protocol: Protocol, rows: int) -> list[Fold]:
    splits = _nested_cv(rows) if protocol == "nested-cv" else _holdout(rows)
    return [Fold(number, *split) for number, split in enumerate(splits)]


def training_rows(protocol: Protocol, rows: int) -> int:
    """The size of the first fold's training part, without its validation rows."""
    if protocol == "nested-cv":
        known = rows - ceil(rows / _OUTER)
        return known - ceil(known / _INNER)
    return round(0.8 * round(0.9 * rows))


def _nested_cv(rows: int) -> Iterator[tuple[Indices, Indices, Indices]]:
    """The folds of the CG-CLR authors' code: 60% to train, 20% to validate, 20% to test."""
    for known, test in _k_fold(np.arange(rows), _OUTER):
        for train, validation in _k_fold(known, _INNER):
            yield train, validation, test


def _k_fold(rows: Indices, parts: int) -> Iterator[tuple[Indices, Indices]]:
    """scikit-learn's `KFold(parts, shuffle=True, random_state=0)`."""
    for held_out in np.array_split(np.random.RandomState(0).permutation(len(rows)), parts):
        yield np.delete(rows, held_out), rows[np.sort(held_out)]


def _holdout(rows: int) -> Iterator[tuple[Indices, Indices, Indices]]:
    """The 90/10 splits of Hernández-Lobato and Adams (2015).

    The validation rows are the last fifth, so `Fold.known` is their training list, in order.
    """
    generator = np.random.RandomState(1)
    train, known = training_rows("holdout", rows), round(0.9 * rows)
    for _ in range(FOLDS):
        order = generator.permutation(rows)
        yield order[:train], order[train:known], order[known:]
