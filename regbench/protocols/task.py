"""The splits that an OpenML task brings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regbench.core.choices import Folds
from regbench.core.dataset import Dataset
from regbench.core.errors import UsageError
from regbench.core.origin import Origin
from regbench.data.openml.task import TEST, TRAIN
from regbench.protocols.base import VALIDATION_SHARE, Protocol, Split


@dataclass
class TasksOwn(Protocol):
    """An OpenML task's own folds. `count` and `overlap` are 0 until `on` names the task."""

    name = "task"
    caption = "each OpenML task's own folds (task)"

    count: int = 0
    overlap: float = 0.0

    def __post_init__(self) -> None:
        times_tested = self.count * self.overlap / (1 + self.overlap)
        self.resplits = round(times_tested) > 1

    def on(self, origin: Origin) -> Protocol:
        if origin.folds is None or origin.overlap is None:
            return self
        return TasksOwn(origin.folds, origin.overlap)

    def check_folds(self, folds: Folds | None) -> None:
        if self.count:  # Otherwise `splits` has the better message.
            super().check_folds(folds)

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        from sklearn.model_selection import train_test_split

        if dataset.splits is None:
            raise UsageError(
                f"{dataset.name} is not an OpenML task, so it has no splits of its own. Run it "
                "separately, or name a --protocol for all the datasets."
            )
        for fold, parts in enumerate(dataset.splits):
            known, test = np.flatnonzero(parts == TRAIN), np.flatnonzero(parts == TEST)
            train, validation = train_test_split(
                known, test_size=VALIDATION_SHARE, random_state=fold
            )
            yield train, validation, test


KIND = TasksOwn
