"""Datasets by name or by path: what is known of one without its rows, and how to get them."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from regbench.core.dataset import Dataset, KeyColumn
from regbench.core.digests import digest
from regbench.core.errors import UsageError, unknown
from regbench.data.builtin import load_builtin
from regbench.data.catalogue import CatalogueEntry, DataFile, own_catalogue, shipped_catalogue
from regbench.data.checksums import checksum
from regbench.data.files import add_to_mirror, obtain
from regbench.data.openml.names import SUITES, task_number
from regbench.data.options import DataOptions
from regbench.data.readers import revision

_DEFAULTS = DataOptions()


@dataclass(frozen=True, eq=False)
class Contents:
    dataset: Dataset
    notes: tuple[str, ...] = ()
    revision: int = revision.FIRST
    """The latest revision of the reader that altered it."""


@dataclass(frozen=True, eq=False)
class Source:
    """A dataset that may not have been read yet.

    `identity`, `rows`, `columns` and `notes` read a user's table, once, and so may refuse it.
    """

    name: str
    """What the store calls it: a catalogue's name for it, or `prices.csv:price`."""
    entry: CatalogueEntry
    options: DataOptions = _DEFAULTS
    folder: Path | None = None
    """Where a user's relative paths start. None for a shipped dataset."""
    origin: Mapping[str, str] = field(default_factory=dict)
    """Where a user's dataset is, and how it is read."""
    key: KeyColumn | None = None

    @property
    def seed_name(self) -> str:
        """One name for all users' tables, so that a table scores the same however it is saved."""
        return "file" if self.folder else self.name

    @cached_property
    def identity(self) -> str:
        """A shipped dataset's is held by tests instead of by the reader's revision."""
        return self.identity_at(self.contents.revision if self.folder else revision.FIRST)

    def identity_at(self, reader: int) -> str:
        """If that revision of the reader was the last to alter it. No table is read."""
        identity = self.entry.identity(self._checksums)
        return identity if reader == revision.FIRST else digest([identity, reader])

    @property
    def reader(self) -> Mapping[str, str]:
        """What a result records, so that its table need not be read to tell whether it is stale."""
        if not self.folder:
            return {}
        return {"reader": str(revision.REVISION), "altered by": str(self.contents.revision)}

    @property
    def rows(self) -> int:
        return self.entry.rows or self.load().X.shape[0]

    @property
    def columns(self) -> int:
        """Features after encoding."""
        declared = None if self.key else self.entry.columns
        return declared or self.load().X.shape[1]

    @property
    def notes(self) -> tuple[str, ...]:
        """What was read from a user's table, and warnings about it."""
        return self.contents.notes if self.folder else ()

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

    def _read(self, paths: Sequence[Path]) -> Contents:
        from regbench.data.readers.dataset import read_dataset

        entry, read = self.entry, read_dataset(self.name, paths, self.entry, self.key)
        rows, columns = read.dataset.X.shape
        expected = None if self.key else entry.columns
        for key, declared, found in ("rows", entry.rows, rows), ("columns", expected, columns):
            if declared not in (None, found):
                raise UsageError(
                    f"The catalogue gives {self.name} {declared:,} {key}, but {found:,} were read. "
                    f"Correct `{key}` there, or the file."
                )
        return Contents(read.dataset, read.notes, read.revision)


@dataclass(frozen=True)
class Listing:
    """A line of `regbench list datasets`. A user's entry need not declare its shape."""

    name: str
    rows: int | None
    columns: int | None
    target: str
    summary: str
    licence: str


def find_source(name: str, options: DataOptions = _DEFAULTS) -> Source:
    """The dataset of this name, or the table at this path (`prices.csv` or `prices.csv:price`)."""
    own = own_catalogue(options.catalogue)
    if name in shipped_catalogue():
        return Source(name, shipped_catalogue()[name], options)
    if options.catalogue and name in own:
        path = Path(options.catalogue).resolve()
        return Source(name, own[name], options, path.parent, {"catalogue": str(path)})
    if (number := task_number(name)) and not _exists(name):
        from regbench.data.openml.source import task_source

        return task_source(number, options)
    return _file_source(name, options, known=[*shipped_catalogue(), *own])


def with_suites_expanded(names: Iterable[str], options: DataOptions) -> list[str]:
    """A user's own file or entry keeps its name, even if that is a suite's."""
    expanded = []
    for name in names:
        own = name not in SUITES or Path(name).is_file() or name in own_catalogue(options.catalogue)
        expanded += [name] if own else SUITES[name]
    return expanded


def refuse_unused_reading(options: DataOptions, sources: Iterable[Source]) -> None:
    if (given := options.reading) and not any("reading" in each.origin for each in sources):
        raise UsageError(
            f"{flag(next(iter(given)))} is for a file of your own, as in `--dataset prices.csv`. "
            "To read a named dataset another way, give it an entry in your own catalogue."
        )


def catalogue_entries(options: DataOptions = _DEFAULTS) -> list[Listing]:
    entries = {**shipped_catalogue(), **own_catalogue(options.catalogue)}
    return [
        Listing(name, entry.rows, entry.columns, entry.target, entry.summary, entry.licence)
        for name, entry in entries.items()
    ]


def fetch(name: str, options: DataOptions = _DEFAULTS, to: Path | None = None) -> list[Path]:
    """Gets a dataset's files, into the mirror `to` if one is given, and says where they are."""
    options = replace(options, data_dir=options.mirror or to)
    return find_source(name, options).fetch(to)


def file_and_target(name: str) -> tuple[Path, str | None] | None:
    """What `prices.csv` or `prices.csv:price` names, if there is such a file."""
    if _exists(name):
        return _absolute(name), None
    for colon in reversed([position for position, char in enumerate(name) if char == ":"]):
        if _exists(name[:colon]):
            return _absolute(name[:colon]), name[colon + 1 :]
    return None


def table_source(
    path: Path, reading: Mapping[str, Any], options: DataOptions = _DEFAULTS
) -> Source:
    entry = reading_entry(path.name, reading)
    origin = {"dataset": str(path), "reading": json.dumps(reading, sort_keys=True)}
    return Source(f"{path.name}:{entry.target.strip()}", entry, options, path.parent, origin)


def reading_entry(file: str, reading: Mapping[str, Any]) -> CatalogueEntry:
    if not str(reading.get("target", "")).strip():
        raise UsageError(f"Say which column of {file} to predict, with --target.")
    try:
        return CatalogueEntry.model_validate({**reading, "files": [file]})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        problem = error["msg"].removeprefix("Value error, ")
        raise UsageError(f"{flag(str(error['loc'][0]))}: {problem}.") from None


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _file_source(name: str, options: DataOptions, known: list[str]) -> Source:
    if (found := file_and_target(name)) is None:
        if name.startswith("openml/"):
            raise UsageError(f"Name an OpenML task by its number, as openml/361234, not {name}.")
        if "." in name or os.sep in name:
            raise UsageError(f"There is no file {name}. Paths start from {Path.cwd()}.")
        raise unknown("dataset", name, known)
    path, target = found
    reading = options.reading if target is None else {**options.reading, "target": target}
    return table_source(path, reading, options)


def _absolute(name: str) -> Path:
    """A link keeps its own name, which is what results call it."""
    path = Path(name).expanduser()
    return path.parent.resolve() / path.name


def _exists(name: str) -> bool:
    try:
        return bool(name) and Path(name).expanduser().exists()
    except (OSError, RuntimeError):  # Too long a name, or an unknown user's home.
        return False
