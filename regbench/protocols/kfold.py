"""K-fold cross-validation, repeated if asked."""

import re
from collections.abc import Iterator
from typing import Self

from regbench.core.dataset import Dataset
from regbench.core.errors import UsageError
from regbench.data.limits import MAX_FOLDS
from regbench.protocols.base import VALIDATION_SHARE, Protocol, Split


class KFold(Protocol):
    def __init__(self, parts: int, repeats: int) -> None:
        self.parts, self.repeats = parts, repeats
        self.count, self.overlap = parts * repeats, 1 / (parts - 1)
        self.resplits = repeats > 1
        self.name = f"kfold:{parts}x{repeats}" if repeats > 1 else f"kfold:{parts}"
        repeated = f", repeated {repeats} times" if repeats > 1 else ""
        self.caption = f"{parts}-fold cross-validation{repeated} ({self.name})"

    @classmethod
    def parse(cls, argument: str) -> Self:
        found = re.fullmatch(r"([0-9]{1,9})(?:[xX×]([0-9]{1,9}))?", argument)
        parts, repeats = (int(found[1]), int(found[2] or 1)) if found else (0, 0)
        if parts < 2 or not 1 <= parts * repeats <= MAX_FOLDS:
            raise UsageError(
                f"Write kfold:K or kfold:KxR, as in kfold:5x2, with K at least 2 and at most "
                f"{MAX_FOLDS:,} folds in all, not kfold:{argument}."
            )
        return cls(parts, repeats)

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        from sklearn.model_selection import RepeatedKFold, train_test_split

        if len(dataset.y) < self.parts:
            raise UsageError(f"{dataset.name} has {len(dataset.y)} rows, too few for {self.name}.")
        outer = RepeatedKFold(n_splits=self.parts, n_repeats=self.repeats, random_state=0)
        for fold, (known, test) in enumerate(outer.split(dataset.y)):
            parts = train_test_split(known, test_size=VALIDATION_SHARE, random_state=fold)
            yield parts[0], parts[1], test


KIND = KFold
