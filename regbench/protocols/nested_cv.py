"""The folds of the CG-CLR authors' code: 60% to train, 20% to validate, 20% to test."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import ceil, sqrt
from typing import TYPE_CHECKING

import numpy as np

from regbench.core.arrays import Indices
from regbench.core.dataset import Dataset
from regbench.protocols.base import Protocol, Split
from regbench.scoring.intervals import Estimate

if TYPE_CHECKING:
    from regbench.data.source import Source

_OUTER, _INNER = 5, 4

_SHARE_OF_NOISE = 1 / 10
"""The least that keeps the test's false alarms at 5% in benchmarks/paired_tests.py."""


class NestedCV(Protocol):
    name = "nested-cv"
    count = _OUTER * _INNER
    caption = f"{count} folds of nested {_OUTER} × {_INNER} cross-validation (nested-cv)"
    refits = False
    overlap = 20 / 60

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        for known, test in _k_fold(np.arange(len(dataset.y)), _OUTER):
            for train, validation in _k_fold(known, _INNER):
                yield train, validation, test

    def training_rows(self, source: "Source") -> int:
        known = source.rows - ceil(source.rows / _OUTER)
        return known - ceil(known / _INNER)

    def test_set(self, fold: int) -> int:
        return fold // _INNER

    @property
    def test(self) -> str:
        return "paired t test over the test sets' means, corrected for their shared training rows"

    def difference(self, gaps: Mapping[int, float]) -> Estimate:
        """The test sets' means are correlated as far as a fit depends on its training rows.

        The variance between fits on one test set measures that, so a share of it is added.
        """
        test_sets = self.test_sets(gaps)
        between = Estimate.of_groups(test_sets)
        squares = sum(np.var(each) * len(each) for each in test_sets)
        within = squares / max(len(gaps) - len(test_sets), 1)
        return replace(between, error=sqrt(between.error**2 + _SHARE_OF_NOISE * within))


def _k_fold(rows: Indices, parts: int) -> Iterator[tuple[Indices, Indices]]:
    """scikit-learn's `KFold(parts, shuffle=True, random_state=0)`."""
    for held_out in np.array_split(np.random.RandomState(0).permutation(len(rows)), parts):
        yield np.delete(rows, held_out), rows[np.sort(held_out)]


KIND = NestedCV
