"""The 90/10 splits of Hernández-Lobato and Adams (2015)."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from regbench.core.dataset import Dataset
from regbench.protocols.base import Protocol, Split

if TYPE_CHECKING:
    from regbench.data.sources import Source


class Holdout(Protocol):
    name = "holdout"
    count = 20
    caption = f"{count} folds, each a random 90/10 split (holdout)"
    overlap = 10 / 90

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        """The validation rows are the last fifth, so `Fold.known` is their training list."""
        generator, rows = np.random.RandomState(1), len(dataset.y)
        train, known = _sizes(rows)
        for _ in range(self.count):
            order = generator.permutation(rows)
            yield order[:train], order[train:known], order[known:]

    def training_rows(self, source: "Source") -> int:
        return _sizes(source.rows)[0]


def _sizes(rows: int) -> tuple[int, int]:
    known = round(0.9 * rows)
    return round(0.8 * known), known


KIND = Holdout
