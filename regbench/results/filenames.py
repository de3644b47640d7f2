"""What results call a user's file: its name, with as many folders as tell it from another's."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from regbench.data.checksums import checksum
from regbench.results.relocation import file_of
from regbench.results.shelf import Shelf

_FIELDS = {"dataset": "dataset", "model": "model", "splits": "protocol"}
"""The field of a cell that names each kind of file."""


class FileNames:
    """For one kind of file. A name is a pattern such as `{}:price`, filled with part of a path."""

    def __init__(self, shelf: Shelf, kind: str) -> None:
        self._shelf, self._kind = shelf, kind

    @cached_property
    def owners(self) -> dict[str, list[Path]]:
        """The files that each name stands for, in the stored results and in this request."""
        owners: dict[str, list[Path]] = {}
        for cell_result in self._shelf.cell_results():
            if file := file_of(self._shelf.origin(cell_result), self._kind):
                owners.setdefault(getattr(cell_result.cell, _FIELDS[self._kind]), []).append(file)
        return owners

    def name(
        self, file: Path, before: str = "", after: str = "", rivals: Iterable[Path] = ()
    ) -> str:
        """`rivals` are the other files of the request, so that their order does not matter."""
        others = [rival for rival in rivals if not self._is_same(rival, file)]
        names = {before + tail + after: tail for tail in _tails(file)}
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

    def _is_same(self, first: Path, second: Path) -> bool:
        """Equal tables are one dataset. Equal models may still import different neighbours."""
        if first.resolve() == second.resolve():
            return True
        comparable = self._kind != "model" and first.is_file() and second.is_file()
        return comparable and checksum(first) == checksum(second)


def without_folders(name: str) -> str:
    """`a/prices.csv:price` as `prices.csv:price`."""
    file, colon, member = name.partition(":")
    return file.replace("\\", "/").rpartition("/")[2] + colon + member


def _tails(file: Path) -> list[str]:
    return [Path(*file.parts[-length:]).as_posix() for length in range(1, len(file.parts) + 1)]
