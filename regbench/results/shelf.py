"""A results directory as readers see it: each file read once, and its origin brought up to date."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from regbench.core.cell import Cell
from regbench.core.places import shipped
from regbench.core.records import CellResult
from regbench.results.format import DamagedFile
from regbench.results.relocation import relocated
from regbench.results.store import Store


def results_directory(directory: Path | str | None = None) -> Path:
    """The one given, else REGBENCH_RESULTS, else `results/local`."""
    return Path(directory or os.environ.get("REGBENCH_RESULTS") or "results/local").expanduser()


def reference_directory() -> Path:
    return shipped("results/reference")


def directory_to_read(directory: Path | str | None) -> Path:
    """`reference` is the shipped results, unless there is a folder of that name."""
    path = results_directory(directory)
    return reference_directory() if path == Path("reference") and not path.exists() else path


class Shelf:
    def __init__(self, directory: Path) -> None:
        self.store = Store(directory)
        self._read: dict[Path, CellResult] = {}
        self._origins: dict[Path, Mapping[str, str]] = {}

    def read(self, path: Path) -> CellResult:
        if path not in self._read:
            self._read[path] = self.store.read(path)
        return self._read[path]

    def cell_results(self) -> Iterator[CellResult]:
        """Every readable one. See `damaged` for the rest."""
        return self._readable(self.store.paths())

    def of_dataset(self, dataset: str) -> Iterator[CellResult]:
        cell_results = self._readable(self.store.paths(dataset))
        return (each for each in cell_results if each.cell.dataset == dataset)

    def neighbours(self, cell: Cell) -> Iterator[CellResult]:
        """Those of the same dataset, model and protocol."""
        for each in self._readable(self.store.neighbours(cell)):
            other = each.cell
            if (other.dataset, other.model, other.protocol) == (
                cell.dataset,
                cell.model,
                cell.protocol,
            ):
                yield each

    def damaged(self, paths: Iterable[Path] | None = None) -> Iterator[DamagedFile]:
        for path in self.store.paths() if paths is None else paths:
            try:
                self.read(path)
            except DamagedFile as fault:
                yield fault

    def origin(self, cell_result: CellResult) -> Mapping[str, str]:
        if not cell_result.origin:
            return {}
        if (path := self.store.path(cell_result.cell)) not in self._origins:
            self._origins[path] = relocated(cell_result.origin, self.store.directory, path)
        return self._origins[path]

    def _readable(self, paths: Iterable[Path]) -> Iterator[CellResult]:
        for path in paths:
            with suppress(DamagedFile):
                yield self.read(path)
