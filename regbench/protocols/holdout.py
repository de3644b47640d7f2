"""The 90/10 splits of Hernández-Lobato and Adams (2015)."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import numpy as np

from regbench.core.dataset import Dataset
from regbench.core.errors import UsageError
from regbench.protocols.base import Protocol, Split

if TYPE_CHECKING:
    from regbench.data.source import Source


class Holdout(Protocol):
    name = "holdout"
    count = 20
    caption = f"{count} folds, each a random 90/10 split (holdout)"
    overlap = 10 / 90
    resplits = True

    @classmethod
    def parse(cls, argument: str) -> Self:
        """Read N from `holdout:N`. Papers use only the first few splits of large datasets."""
        if argument not in ("", *map(str, range(2, cls.count + 1))):
            raise UsageError(f"Write holdout, or holdout:N for its first 2 to {cls.count} splits.")
        protocol = cls()
        if argument and int(argument) < cls.count:
            protocol.name, protocol.count = f"holdout:{argument}", int(argument)
            protocol.caption = f"the first {argument} random 90/10 splits ({protocol.name})"
        return protocol

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        """Yield the splits. Validation rows come last, so `Fold.known` is the authors' order."""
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
