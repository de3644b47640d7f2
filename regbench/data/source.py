"""What is known of a dataset without its rows, and how to get them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from regbench.core.dataset import Dataset, KeyColumn
from regbench.core.errors import UsageError
from regbench.core.origin import Origin
from regbench.core.records import DataWarning
from regbench.data.builtin import load_builtin
from regbench.data.catalogue import CatalogueEntry, DataFile
from regbench.data.checksums import checksum
from regbench.data.files import add_to_mirror, obtain
from regbench.data.options import DataOptions
from regbench.data.readers import revision

_DEFAULTS = DataOptions()

_ONE_HOT_FOR_EVERY_MODEL = ("bike",)
"""The shipped datasets whose paper encodes their categories so."""


@dataclass(frozen=True, eq=False)
class Contents:
    dataset: Dataset
    notes: tuple[str, ...] = ()
    revision: int = revision.FIRST
    """The latest revision of the reader that changed how such a table is read."""
    warnings: tuple[DataWarning, ...] = ()


@dataclass(frozen=True, eq=False)
class Source:
    """A dataset that may not have been read yet.

    `parsed`, `rows`, `columns` and `notes` read a user's table, once, and so may refuse it.
    """

    name: str
    """What the store calls it: a catalogue's name for it, or `prices.csv:price`."""
    entry: CatalogueEntry
    options: DataOptions = _DEFAULTS
    folder: Path | None = None
    """Where a user's relative paths start. None for a shipped dataset."""
    origin: Origin = field(default_factory=Origin)
    """Where a user's dataset is, and how it is read."""
    key: KeyColumn | None = None

    identity_covers_values: ClassVar[bool] = True
    """Whether one reader always gives the same values for the same identity."""

    @property
    def seed_name(self) -> str:
        """The name that seeds its folds. Users' tables share one, so a new name is harmless."""
        return "file" if self.folder else self.name

    @cached_property
    def identity(self) -> str:
        """A digest of the files' checksums and of how they are read. No table is read for it."""
        return self.entry.identity(self._checksums)

    @cached_property
    def parsed(self) -> str | None:
        """A hash of a user's table as it is read. Tests hold the shipped datasets' values."""
        return self.load().values_hash() if self.folder else None

    @property
    def reader(self) -> Origin:
        """What a result records, so that its table is read again only by another reader."""
        return Origin(reader=revision.REVISION if self.folder else None)

    @property
    def is_available(self) -> bool:
        """Whether it can be read without a download."""
        offline = replace(self.options, offline=True)
        try:
            return all(obtain(file, offline, self.folder) for file in self.entry.files if file.urls)
        except UsageError:
            return False

    @property
    def rows(self) -> int:
        return self.entry.rows or self.load().X.shape[0]

    @property
    def columns(self) -> int:
        """The number of features after encoding."""
        declared = None if self.key else self.entry.columns
        return declared or self.load().X.shape[1]

    @property
    def notes(self) -> tuple[str, ...]:
        """What was read from a user's table, and warnings about it."""
        return self.contents.notes if self.folder else ()

    @property
    def warnings(self) -> tuple[DataWarning, ...]:
        """The leaks in a user's table, and the columns that were left out of it."""
        return self.contents.warnings if self.folder else ()

    def load(self) -> Dataset:
        return self.contents.dataset

    def fetch(self, to: Path | None) -> list[Path]:
        paths = []
        for file in self.entry.files:
            copy = obtain(file, self.options, self.folder)
            paths.append(add_to_mirror(copy, file, to) if to and file.urls else copy.path)
        return paths

    @cached_property
    def contents(self) -> Contents:
        entry = self.entry
        if entry.builtin:
            return Contents(load_builtin(entry.builtin, self.name, entry.target, self.key))
        copies = [obtain(file, self.options, self.folder) for file in entry.files]
        contents = self._read([copy.path for copy in copies])
        if not any(len(file.sha256) > 1 for file in entry.files):
            return contents
        checksums = tuple(copy.checksum for copy in copies)
        return replace(contents, dataset=replace(contents.dataset, checksums=checksums))

    @property
    def _checksums(self) -> list[str]:
        if self.entry.builtin:
            return [self.entry.builtin]
        return [self._checksum(file) for file in self.entry.files]

    def _checksum(self, file: DataFile) -> str:
        return file.sha256[0] if file.sha256 else checksum(Path(self.folder or "", file.path))

    def _read(self, paths: Sequence[Path], index: Sequence[str] = ()) -> Contents:
        from regbench.data.table_dataset import read_dataset

        entry, read = self.entry, read_dataset(self.name, paths, self.entry, self.key, index)
        rows, columns = read.dataset.X.shape
        expected = None if self.key else entry.columns
        for key, declared, found in ("rows", entry.rows, rows), ("columns", expected, columns):
            if declared not in (None, found):
                raise UsageError(
                    f"The catalogue gives {self.name} {declared:,} {key}, but {found:,} were read. "
                    f"Correct `{key}` there, or the file."
                )
        dataset = read.dataset
        if not self.folder and self.name in _ONE_HOT_FOR_EVERY_MODEL:
            dataset = replace(dataset, columns=())
        return Contents(dataset, read.notes, read.revision, read.warnings)
