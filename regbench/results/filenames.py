"""Names a user's file in results, with just enough folders to tell it from other files."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from regbench.core.refs import DatasetRef, ModelRef, ProtocolRef, Ref
from regbench.data.checksums import checksum
from regbench.results.store import Store

_Ref = TypeVar("_Ref", DatasetRef, ModelRef, ProtocolRef)

_FIELDS = {"dataset": "dataset", "model": "model", "splits": "protocol"}
"""The field of a cell that names each kind of file."""


class FileNames:
    """Gives out the names for one kind of file: datasets, models or splits."""

    def __init__(self, store: Store, kind: str) -> None:
        self._store, self._kind = store, kind

    @cached_property
    def owners(self) -> dict[str, list[Path]]:
        """The files that each name stands for, in the stored results and in this request."""
        owners: dict[str, list[Path]] = {}
        for stored in self._store.cell_results():
            if file := self._store.origin(stored).file(self._kind):
                owners.setdefault(getattr(stored.cell, _FIELDS[self._kind]), []).append(file)
        return owners

    def name(self, file: Path, ref: Ref, rivals: Iterable[Path] = ()) -> str:
        """Return the name that this file already has, or else the shortest that is free.

        `rivals` are the other files of the request, so that their order does not matter.
        """
        others = [rival for rival in rivals if not self._is_same(rival, file)]
        names = {str(ref.at(tail)): tail for tail in _tails(file)}
        owned = (n for n in names if any(self._is_same(x, file) for x in self.owners.get(n, ())))
        free = (
            name
            for name, tail in names.items()
            if not any(owner.is_file() for owner in self.owners.get(name, ()))
            and not any(tail in _tails(other) for other in others)
        )
        name = next(owned, None) or next(free, list(names)[-1])
        self.owners.setdefault(name, []).append(file)
        return name

    def existing(self, name: str) -> Path | None:
        """Return a file of this name that is still there."""
        return next(filter(Path.is_file, self.owners.get(name, ())), None)

    def _is_same(self, first: Path, second: Path) -> bool:
        """Return whether two files count as one. Equal models may import different neighbours."""
        if first.resolve() == second.resolve():
            return True
        comparable = self._kind != "model" and first.is_file() and second.is_file()
        return comparable and checksum(first) == checksum(second)


def without_folders(ref: _Ref) -> _Ref:
    """Turn `a/prices.csv:price` into `prices.csv:price`."""
    return ref.at(ref.place.replace("\\", "/").rpartition("/")[2])


def _tails(file: Path) -> list[str]:
    return [Path(*file.parts[-length:]).as_posix() for length in range(1, len(file.parts) + 1)]
