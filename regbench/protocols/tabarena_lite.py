"""The one split of TabArena's Lite leaderboard (Erickson et al. 2025)."""

from collections.abc import Iterator
from math import ceil
from typing import TYPE_CHECKING

from regbench.core.dataset import Dataset
from regbench.data.openml.folds import openml_folds
from regbench.protocols.base import VALIDATION_SHARE, Protocol, Split

if TYPE_CHECKING:
    from regbench.data.source import Source

_PARTS = 3


class TabArenaLite(Protocol):
    """Tests on the first of OpenML's three folds. One split has no spread and no paired test."""

    name = "tabarena-lite"
    count = 1
    is_one_split = True
    caption = "one split, with a third of the rows for testing (tabarena-lite)"

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        from sklearn.model_selection import train_test_split

        known, test = next(openml_folds(len(dataset.y), _PARTS))
        train, validation = train_test_split(known, test_size=VALIDATION_SHARE, random_state=0)
        yield train, validation, test

    def training_rows(self, source: "Source") -> int:
        known = source.rows - ceil(source.rows / _PARTS)
        return known - ceil(VALIDATION_SHARE * known)


KIND = TabArenaLite
