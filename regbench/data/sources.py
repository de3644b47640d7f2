"""Finds a dataset by its name or its path."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from regbench.core.errors import UsageError, unknown
from regbench.core.origin import Origin
from regbench.data.catalogue import CatalogueEntry, own_catalogue, shipped_catalogue
from regbench.data.openml.names import SUITES, task_number
from regbench.data.options import DataOptions
from regbench.data.source import Source

_DEFAULTS = DataOptions()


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
    if options.catalogue and name in own:
        path = Path(options.catalogue).resolve()
        return Source(name, own[name], options, path.parent, Origin(catalogue=path))
    if name in shipped_catalogue():
        return Source(name, shipped_catalogue()[name], options)
    if (number := task_number(name)) and not _exists(name):
        from regbench.data.openml.source import task_source

        return task_source(number, options)
    return _file_source(name, options, known=[*shipped_catalogue(), *own])


def with_suites_expanded(names: Iterable[str], options: DataOptions) -> list[str]:
    """Replace each suite by its datasets, unless a user's own file or entry has that name."""
    expanded = []
    for name in names:
        own = name not in SUITES or Path(name).is_file() or name in own_catalogue(options.catalogue)
        expanded += [name] if own else SUITES[name]
    return expanded


def refuse_unused_reading(options: DataOptions, sources: Iterable[Source]) -> None:
    if (given := options.reading) and not any(each.origin.reading for each in sources):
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
    origin = Origin(dataset=path, reading=reading)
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
    """Return an absolute path. A link keeps its own name, which is what results call it."""
    path = Path(name).expanduser()
    return path.parent.resolve() / path.name


def _exists(name: str) -> bool:
    try:
        return bool(name) and Path(name).expanduser().exists()
    except (OSError, RuntimeError):  # Too long a name, or an unknown user's home.
        return False
