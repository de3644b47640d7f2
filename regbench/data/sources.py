"""Datasets by name or by path: what is known of one without its rows, and how to get them."""

import json
import os
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from pathlib import Path

from pydantic import ValidationError

from regbench.core.dataset import Dataset
from regbench.core.errors import UsageError, unknown
from regbench.data.builtin import load_builtin
from regbench.data.catalogue import DataFile, Entry, own_catalogue, shipped_catalogue
from regbench.data.files import add_to_mirror, obtain, own_checksum
from regbench.data.options import DataOptions
from regbench.data.recipe import Recipe

__all__ = [
    "DataOptions",
    "Listing",
    "Source",
    "catalogue_entries",
    "fetch",
    "find_source",
    "find_sources",
    "identity_today",
]

_DEFAULTS = DataOptions()


@dataclass(frozen=True, eq=False)
class Source:
    """A dataset that may not have been read yet.

    `rows`, `columns` and `notes` read a user's table, once, and so may refuse it.
    """

    name: str
    """What the store calls it: a catalogue's name for it, or `prices.csv:price`."""
    entry: Entry
    options: DataOptions = _DEFAULTS
    folder: Path | None = None
    """Where a user's relative paths start. None for a shipped dataset."""
    origin: Mapping[str, str] = field(default_factory=dict)
    """What `identity_today` needs to find a user's dataset again."""

    @property
    def seed_name(self) -> str:
        """One name for all users' tables, so that a table scores the same however it is saved."""
        return "file" if self.folder else self.name

    @cached_property
    def identity(self) -> str:
        if self.entry.builtin:
            return self.entry.identity([self.entry.builtin])
        return self.entry.identity([self._content(file) for file in self.entry.files])

    @property
    def rows(self) -> int:
        return self.entry.rows or self.load().X.shape[0]

    @property
    def columns(self) -> int:
        """Features after encoding."""
        return self.entry.columns or self.load().X.shape[1]

    @property
    def notes(self) -> tuple[str, ...]:
        """What was read from a user's table, and warnings about it."""
        return self._read[1] if self.folder else ()

    def load(self) -> Dataset:
        return self._read[0]

    def _content(self, file: DataFile) -> str:
        if file.sha256:
            return file.sha256[0]
        path = Path(self.folder or "", file.path)
        return _checksum(path, _version(path))

    @cached_property
    def _read(self) -> tuple[Dataset, tuple[str, ...]]:
        entry = self.entry
        if entry.builtin:
            return load_builtin(entry.builtin, self.name, entry.target), ()
        copies = [obtain(file, self.options, self.folder) for file in entry.files]

        from regbench.data.tables.dataset import read_dataset

        read = read_dataset(self.name, [copy.path for copy in copies], entry)
        dataset, notes = read.dataset, read.notes
        rows, columns = dataset.X.shape
        for key, declared, found in ("rows", entry.rows, rows), ("columns", entry.columns, columns):
            if declared not in (None, found):
                raise UsageError(
                    f"The catalogue gives {self.name} {declared:,} {key}, but {found:,} were read. "
                    f"Correct `{key}` there, or the file."
                )
        if any(len(file.sha256) > 1 for file in entry.files):
            dataset = replace(dataset, checksums=tuple(copy.checksum for copy in copies))
        return dataset, notes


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
        path = options.catalogue.absolute()
        return Source(name, own[name], options, path.parent, {"catalogue": str(path)})
    return _file_source(name, options, known=[*shipped_catalogue(), *own])


def find_sources(names: Iterable[str], options: DataOptions = _DEFAULTS) -> list[Source]:
    """Like `find_source`, but refuses `--target` and its kin if they would apply to nothing."""
    sources = [find_source(name, options) for name in names]
    if (given := _reading_options(options)) and not any("dataset" in s.origin for s in sources):
        raise UsageError(
            f"{_flag(next(iter(given)))} is for a file of your own, as in `--dataset prices.csv`. "
            "To read a named dataset another way, give it an entry in your own catalogue."
        )
    return sources


def identity_today(name: str, origin: Mapping[str, str]) -> str | None:
    """The identity that a stored result's dataset has now, or None if it is gone."""
    try:
        if "dataset" in origin:
            path = Path(origin["dataset"])
            recipe = Recipe.model_validate_json(origin["reading"])
            return recipe.identity([_checksum(path, _version(path))])
        if "catalogue" in origin:
            path = Path(origin["catalogue"])
            entry = _own_entries(path, _version(path))[name]
            return Source(name, entry, folder=path.parent).identity
        return Source(name, shipped_catalogue()[name]).identity
    except (UsageError, ValidationError, KeyError):
        return None


def catalogue_entries(options: DataOptions = _DEFAULTS) -> list[Listing]:
    entries = {**shipped_catalogue(), **own_catalogue(options.catalogue)}
    return [
        Listing(name, entry.rows, entry.columns, entry.target, entry.summary, entry.licence)
        for name, entry in entries.items()
    ]


def fetch(name: str, options: DataOptions = _DEFAULTS, to: Path | None = None) -> list[Path]:
    """Gets a dataset's files, into the mirror `to` if one is given, and says where they are."""
    options = replace(options, data_dir=options.mirror or to)
    source = find_source(name, options)
    paths = []
    for file in source.entry.files:
        copy = obtain(file, options, source.folder)
        paths.append(add_to_mirror(copy, file, to) if to and file.urls else copy.path)
    return paths


def _file_source(name: str, options: DataOptions, known: list[str]) -> Source:
    reading = _reading_options(options)
    file, _, target = name.rpartition(":")
    if not _exists(name) and _exists(file):
        name, reading["target"] = file, target
    if not _exists(name):
        if "." in name or os.sep in name:
            raise UsageError(f"There is no file {name}. Paths start from {Path.cwd()}.")
        raise unknown("dataset", name, known)
    if not str(reading.get("target", "")).strip():
        raise UsageError(f"Say which column of {name} to predict, with --target.")
    path = Path(name).expanduser().absolute()
    try:
        entry = Entry.model_validate({**reading, "files": [path.name]})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        problem = error["msg"].removeprefix("Value error, ")
        raise UsageError(f"{_flag(str(error['loc'][0]))}: {problem}.") from None
    origin = {"dataset": str(path), "reading": json.dumps(reading, sort_keys=True)}
    return Source(f"{path.name}:{entry.target.strip()}", entry, options, path.parent, origin)


def _reading_options(options: DataOptions) -> dict[str, object]:
    names = [option.name for option in fields(options) if option.name in Recipe.model_fields]
    return {name: value for name in names if (value := getattr(options, name)) not in (None, ())}


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _exists(name: str) -> bool:
    try:
        return bool(name) and Path(name).expanduser().exists()
    except (OSError, RuntimeError):  # Too long a name, or an unknown user's home.
        return False


def _version(path: Path) -> object:
    """A key under which facts about a file may be remembered; many results can share one file."""
    try:
        status = path.stat()
    except OSError:
        return object()
    # Timestamps are coarse: a file saved a moment ago can change again and keep its own.
    settled = time.time() - status.st_ctime > 2
    return (status.st_ctime_ns, status.st_mtime_ns, status.st_size) if settled else object()


@lru_cache
def _checksum(path: Path, version: object) -> str:
    return own_checksum(path)


@lru_cache
def _own_entries(path: Path, version: object) -> Mapping[str, Entry]:
    return own_catalogue(path)
