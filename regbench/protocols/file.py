"""The user's own folds, from a table with the columns `fold`, `row` and `part`."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from regbench.core.dataset import Dataset
from regbench.core.errors import UsageError
from regbench.protocols.base import Protocol, Split

if TYPE_CHECKING:
    from regbench.data.readers.splits import SplitsFile


class FromFile(Protocol):
    """Folds read from a file. There is no paired test, as we do not know how they were drawn."""

    file: Path
    refits = False

    def __init__(self, path: str) -> None:
        self.name, self.file = f"file:{path}", Path(path).expanduser()
        self.caption = f"the folds in {self.file.name}"

    @classmethod
    def parse(cls, argument: str) -> Self:
        if not argument:
            raise UsageError("Name the file that lists the folds: file:SPLITS.csv.")
        return cls(argument)

    @property
    def count(self) -> int:  # type: ignore[override]
        return self._listed.count

    def splits(self, dataset: Dataset) -> Iterator[Split]:
        if dataset.skipped:
            raise UsageError(
                f"{dataset.name} has rows without a target ({dataset.skipped:,}), so the row "
                f"numbers in {self.file.name} are ambiguous. Delete those, and number the rest."
            )
        return self._listed.splits(dataset.name, len(dataset.y))

    @cached_property
    def _listed(self) -> "SplitsFile":
        from regbench.data.readers.splits import SplitsFile

        return SplitsFile.read(self.file)


KIND = FromFile
