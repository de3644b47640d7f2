"""Cross-validation in which rows that share a value stay together, in validation too."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from regbench.core.dataset import Dataset, KeyColumn
from regbench.core.errors import UsageError
from regbench.protocols.base import VALIDATION_SHARE, Protocol, Split


class Group(Protocol):
    count = 5
    overlap = 1 / 4

    def __init__(self, column: str) -> None:
        self.name, self.key = f"group:{column}", KeyColumn(column, "group")
        self.caption = f"{self.count} folds that keep each {column} in one part ({self.name})"

    @classmethod
    def parse(cls, argument: str) -> Self:
        if not argument.strip():
            raise UsageError("Name the column that says which rows belong together: group:COLUMN.")
        return cls(argument.strip())

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        from sklearn.model_selection import GroupKFold, GroupShuffleSplit

        groups = dataset.key
        assert groups is not None
        if (found := len(np.unique(groups))) < self.count:
            raise UsageError(
                f"{self.name} needs {self.count} groups or more, and {dataset.name} has {found}. "
                "Give folds of your own with --protocol file:SPLITS.csv."
            )
        outer = GroupKFold(self.count, shuffle=True, random_state=0)
        for fold, (known, test) in enumerate(outer.split(groups, groups=groups)):
            inner = GroupShuffleSplit(1, test_size=VALIDATION_SHARE, random_state=fold)
            train, validation = next(inner.split(known, groups=groups[known]))
            yield known[train], known[validation], test


KIND = Group
