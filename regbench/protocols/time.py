"""Train on the past, validate on what follows, and test on the next block."""

from collections.abc import Iterator
from math import ceil
from typing import Self

import numpy as np

from regbench.core.arrays import Indices
from regbench.core.dataset import Dataset, KeyColumn
from regbench.core.errors import UsageError
from regbench.protocols.base import VALIDATION_SHARE, Protocol, Split


class Time(Protocol):
    """Tests on successive blocks of time. Each trains on earlier ones, so no paired test holds."""

    count = 5

    def __init__(self, column: str) -> None:
        self.name, self.key = f"time:{column}", KeyColumn(column, "time")
        blocks = f"{self.count} successive blocks of {column}"
        self.caption = f"{blocks}, each predicted from its past ({self.name})"

    @classmethod
    def parse(cls, argument: str) -> Self:
        if not argument.strip():
            raise UsageError("Name the column that puts the rows in order of time: time:COLUMN.")
        return cls(argument.strip())

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        """Split the distinct times into blocks, so that rows of one time stay together."""
        from sklearn.model_selection import TimeSeriesSplit

        assert dataset.key is not None
        times, least = np.unique(dataset.key), 2 * (self.count + 1)
        if len(times) < least:
            raise UsageError(
                f"{self.name} needs {least} different times or more, and {dataset.name} has "
                f"{len(times)}. Give folds of your own with --protocol file:SPLITS.csv."
            )
        order = np.argsort(dataset.key, kind="stable")
        in_order = dataset.key[order]

        def rows(block: Indices) -> Indices:
            return order[np.isin(in_order, times[block])]

        for past, test in TimeSeriesSplit(self.count).split(times):
            held = ceil(VALIDATION_SHARE * len(past))
            yield rows(past[:-held]), rows(past[-held:]), rows(test)


KIND = Time
