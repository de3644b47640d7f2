"""The folds of the CG-CLR authors' code: 60% to train, 20% to validate, 20% to test."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import ceil, sqrt
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from regbench.core.arrays import Indices
from regbench.core.dataset import Dataset
from regbench.protocols.base import Protocol, Split
from regbench.scoring.intervals import Estimate
from regbench.scoring.paired import with_capped_wins

if TYPE_CHECKING:
    from regbench.data.source import Source

_OUTER, _INNER = 5, 4

# The shares of variance that the paired test adds. benchmarks/paired_tests.py chooses them.
_BETWEEN_SETS, _WITHIN_SETS, _BETWEEN_SINGLE_FITS = 0.2, 0.05, 0.3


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
        return (
            "paired t test over the test sets' means, corrected for their shared training rows, "
            "with unusually large wins capped"
        )

    def difference(self, gaps: Mapping[int, float]) -> Estimate:
        """Estimate the mean gap. Wins are capped only if all test sets can show the outliers."""
        if len(self.test_sets(gaps)) < _OUTER:
            return self._mean_gap(gaps)
        return with_capped_wins(gaps, self._mean_gap)

    def _mean_gap(self, gaps: Mapping[int, float]) -> Estimate:
        """Return the mean, with an error that allows for the correlation of the test sets' means.

        They are correlated as far as a fit depends on its training rows, which the variance between
        fits on one test set helps to measure. Single fits cannot show that, so they add a larger
        share of the variance between the sets. A partial result blends the two.
        """
        test_sets = self.test_sets(gaps)
        plain = Estimate.of_groups(test_sets)
        if len(test_sets) < 2:
            return plain
        further_fits = len(gaps) - len(test_sets)
        between = np.var([fmean(each) for each in test_sets], ddof=1)
        within = sum(np.var(each) * len(each) for each in test_sets) / max(further_fits, 1)
        share = further_fits / (len(test_sets) * (_INNER - 1))
        added = share * (_BETWEEN_SETS * between + _WITHIN_SETS * within)
        added += (1 - share) * _BETWEEN_SINGLE_FITS * between
        return replace(plain, error=sqrt(plain.error**2 + added))


def _k_fold(rows: Indices, parts: int) -> Iterator[tuple[Indices, Indices]]:
    """Yield the same splits as scikit-learn's `KFold(parts, shuffle=True, random_state=0)`."""
    for held_out in np.array_split(np.random.RandomState(0).permutation(len(rows)), parts):
        yield np.delete(rows, held_out), rows[np.sort(held_out)]


KIND = NestedCV
