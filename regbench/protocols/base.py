"""The base class of the protocols, which split a dataset into folds."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Self

from regbench.core.arrays import Indices
from regbench.core.choices import ONE_PER_TEST_SET, Folds
from regbench.core.dataset import Dataset, Fold, KeyColumn
from regbench.core.errors import UsageError
from regbench.core.origin import Origin
from regbench.data.checksums import checksum
from regbench.scoring.intervals import Estimate

if TYPE_CHECKING:
    from regbench.data.source import Source

Split = tuple[Indices, Indices, Indices]
"""The training, validation and test rows of one fold."""

_OF_PAPERS = ("holdout", "nested-cv")

SPLITS = "the file of splits"
"""The key under which a fingerprint's revisions hold the checksum of a file of splits."""

VALIDATION_SHARE = 0.2
"""The share of the non-test rows that is used for validation, unless a protocol has its own."""


INSTABILITY = 0.15
"""What the paired test adds to the overlap where test sets share rows.

Nadeau and Bengio's correction assumes that a fit hardly depends on which rows it was given.
`benchmarks/paired_tests.py` chose this as the least that holds the level for unstable learners.
"""


class Protocol(ABC):
    name: str
    """The protocol's name, as users type it and results store it."""
    caption: str
    """A description of the folds, which follows the word "over" in a caption."""
    count: int
    is_one_split: bool = False
    """Whether it has a single fold by design, so that its scores have no spread."""
    refits: bool = True
    """Whether the chosen settings are fitted again, on training and validation rows together."""
    overlap: float | None = None
    """Test rows per row of the final fit, for Nadeau and Bengio's (2003) correction.

    None where folds are no sample of one population, so that there is no paired test.
    """
    resplits: bool = False
    """Whether the rows are split anew several times, so that test sets share rows."""
    key: KeyColumn | None = None
    file: Path | None = None
    """A file of the user's that decides the folds."""

    @classmethod
    def parse(cls, argument: str) -> Self:
        """Build the protocol from the text after the colon in its name."""
        if argument:
            raise UsageError(f"The protocol {cls.name} takes nothing after a colon.")
        return cls()

    def on(self, origin: Origin) -> "Protocol":
        """Return the protocol adapted to one dataset, if the dataset decides the folds."""
        return self

    @abstractmethod
    def splits(self, dataset: Dataset) -> Iterable[Split]:
        """Yield the rows of each fold, or raise `UsageError` if the dataset cannot be split."""

    def folds(self, dataset: Dataset) -> list[Fold]:
        return [Fold(number, *split) for number, split in enumerate(self.splits(dataset))]

    def check_folds(self, folds: Folds | None) -> None:
        if folds not in (None, ONE_PER_TEST_SET, *range(1, self.count + 1)):
            raise UsageError(
                f"--folds takes a number from 1 to {self.count} under {self.name}, "
                f"or {ONE_PER_TEST_SET}; not {folds}."
            )

    def select(self, folds: Folds | None, count: int) -> list[int]:
        """List the numbers of the folds that --folds asks for, out of `count`."""
        if folds != ONE_PER_TEST_SET:
            return list(range(folds or count))
        firsts: dict[int, int] = {}
        for fold in range(count):
            firsts.setdefault(self.test_set(fold), fold)
        return list(firsts.values())

    def training_rows(self, source: "Source") -> int:
        """Count the first fold's training rows. Override this if it needs no data."""
        return len(next(iter(self.splits(source.load())))[0])

    @property
    def revisions(self) -> Mapping[str, str]:
        """Return hashes of whatever decides the folds, besides the name and the dataset."""
        return {SPLITS: checksum(self.file)[:16]} if self.file else {}

    @property
    def from_a_paper(self) -> bool:
        """Whether papers define it. They average the folds' scores, however small the folds."""
        return self.name.partition(":")[0] in _OF_PAPERS

    def test_set(self, fold: int) -> int:
        """Return the number of a fold's test set. Folds with the same test rows share it."""
        return fold

    @property
    def shares_test_sets(self) -> bool:
        return self.test_set(0) == self.test_set(1)

    def test_sets(self, values: Mapping[int, float]) -> list[list[float]]:
        """Group the folds' values by their test set."""
        gathered: dict[int, list[float]] = {}
        for fold, value in values.items():
            gathered.setdefault(self.test_set(fold), []).append(value)
        return list(gathered.values())

    def estimate(self, values: Mapping[int, float], ddof: int = 1) -> Estimate:
        """Return the mean, with the spread over the folds that papers print.

        If a partial result's folds share test sets, the spread is taken over those sets.
        """
        if self.shares_test_sets and len(values) < self.count:
            return Estimate.of_groups(self.test_sets(values))
        return Estimate.of(values.values(), ddof)

    @property
    def test(self) -> str | None:
        """A description of the paired test, or None if the protocol has none."""
        if self.overlap is None:
            return None
        test = "paired t test over the folds, with Nadeau and Bengio's correction for their overlap"
        return f"{test}, widened for unstable learners" if self.resplits else test

    def corrected(self, values: Mapping[int, float]) -> Estimate:
        """The mean, with an error that allows for the rows that folds share."""
        assert self.overlap is not None
        if self.shares_test_sets and len(values) < self.count:
            return Estimate.of_groups(self.test_sets(values), self.overlap)
        return Estimate.of(values.values(), overlap=self.overlap)

    def difference(self, gaps: Mapping[int, float]) -> Estimate:
        """Estimate the mean of two models' gaps by fold. Its t statistic is the paired test."""
        assert self.overlap is not None
        return Estimate.of(gaps.values(), overlap=self.overlap + self.resplits * INSTABILITY)
