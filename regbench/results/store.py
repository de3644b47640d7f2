"""A results directory: one file per cell, replaced atomically under a lock."""

import errno
import os
import re
import shutil
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import count
from operator import attrgetter
from pathlib import Path

from filelock import FileLock

from regbench.core.cell import Cell, Fingerprint
from regbench.core.digests import digest
from regbench.core.errors import UsageError
from regbench.core.notes import note
from regbench.core.origin import Origin
from regbench.core.records import CellResult, FoldResult, FoldWithRows
from regbench.results import journal, predictions
from regbench.results.format import DamagedFile, dumps, loads
from regbench.results.predictions import Rows
from regbench.results.relocation import relocated

_NAME = "*-*-" + "[0-9a-f]" * 10 + ".json"
_BYTES_PER_CELL = 30_000
"""About the space that a cell with 20 folds of two outputs takes."""
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0)
"""Seconds between attempts to replace a file, which Windows refuses while another reads it."""


class Store:
    """Reads and writes a results directory. Reading takes no lock, and never writes."""

    def __init__(self, directory: Path | str) -> None:
        self.directory = Path(directory)
        self._written: dict[Path, Fingerprint] = {}
        self._seen: dict[Path, CellResult] = {}
        self._journals: dict[Path, journal.Journal] = {}
        self._origins: dict[Path, Origin] = {}

    def path(self, cell: Cell) -> Path:
        name = f"{_safe(cell.protocol)}-{cell.budget}-{digest(cell.key())[:10]}.json"
        return self._folder(cell) / name

    def paths(self, dataset: str | None = None) -> list[Path]:
        folder = "[!.]*" if dataset is None else _safe(dataset)
        return sorted(self.directory.glob(f"{folder}/*/{_NAME}"))

    def neighbour_paths(self, cell: Cell) -> list[Path]:
        """List the files of a cell's dataset, model and protocol, whatever their settings."""
        return sorted(self._folder(cell).glob(f"{_safe(cell.protocol)}-*.json"))

    def read(self, path: Path) -> CellResult:
        """Read a file once, so that a command sees one state of it while a run goes on."""
        if path not in self._seen:
            if (stored := self._read(path)) is None:
                raise DamagedFile(path, "it is gone, or a broken link")
            self._seen[path] = stored
        return self._seen[path]

    def cell_results(self, dataset: str | None = None) -> Iterator[CellResult]:
        """Yield every readable result, or those of one dataset. `damaged` gives the rest."""
        found = self._readable(self.paths(dataset))
        return (each for each in found if dataset in (None, each.cell.dataset))

    def cells(self) -> list[Cell]:
        return [each.cell for each in self.cell_results()]

    def cells_of(self, models: Collection[str]) -> list[Cell]:
        """List the stored cells of these models, without reading the files of any other."""
        folders = {_safe(model) for model in models}
        found = self._readable(path for path in self.paths() if path.parent.name in folders)
        return [each.cell for each in found if each.cell.model in models]

    def neighbours(self, cell: Cell) -> Iterator[CellResult]:
        """Yield the results of the same dataset, model and protocol."""
        names = attrgetter("dataset", "model", "protocol")
        found = self._readable(self.neighbour_paths(cell))
        return (each for each in found if names(each.cell) == names(cell))

    def damaged(self, paths: Iterable[Path] | None = None) -> Iterator[DamagedFile]:
        for path in self.paths() if paths is None else paths:
            try:
                self.read(path)
            except DamagedFile as fault:
                yield fault

    def origin(self, stored: CellResult) -> Origin:
        """Return where a result's files are today, even if its project has been moved."""
        if not stored.origin:
            return stored.origin
        if (path := self.path(stored.cell)) not in self._origins:
            self._origins[path] = relocated(stored.origin, self.directory, path)
        return self._origins[path]

    def load(self, cell: Cell) -> CellResult | None:
        """Read the cell as it is now. Returns None if it was never run; may raise `DamagedFile`."""
        return self._read(self.path(cell))

    def predictions(self, cell_result: CellResult) -> dict[int, Rows]:
        """Return a result's kept forecasts, by fold number."""
        path = self.path(cell_result.cell)
        kept: dict[str, Rows] = {}
        for file in (*_loose_predictions(path), _beside(path)):  # As they move, so none is missed.
            kept |= predictions.unpack(file)
        folds = {result.fold: result.predictions or "" for result in cell_result.done}
        return {fold: kept[name] for fold, name in folds.items() if name in kept}

    def save(self, cell_result: CellResult, result: FoldResult) -> FoldResult:
        """Add a fold to what is stored of the cell.

        A failure never replaces scores, and a stale or damaged file is set aside, not overwritten.
        Returns `result`, or the failure that stands in for one that could not be read back.
        """
        path = self.path(cell_result.cell)
        rows = result.rows if isinstance(result, FoldWithRows) else None
        if rows is not None:
            result = replace(result, predictions=predictions.name_of(rows))
        with self._writing():
            if self._append(path, cell_result, result, rows):
                return result
            stored = self._whole(path)
            stale = stored is not None and _is_another_version(stored, cell_result, result)
            if stale and self._written.get(path) == cell_result.fingerprint:
                raise UsageError(
                    f"Another run is storing a different version of {cell_result.cell} in "
                    f"{self.directory}, or a file that it imports has just changed. Give each "
                    "version its own --results directory."
                )
            earlier = replace(cell_result, folds=stored.folds if stored and not stale else {})
            content = _with_fold(earlier, result)
            try:
                written = loads(content, path)
            except DamagedFile as unfit:
                cause = f"{cell_result.cell.model}: its result cannot be stored ({unfit.fault})"
                result, rows = FoldResult(result.fold, error=cause), None
                content = _with_fold(earlier, result)
                written = loads(content, path)
            if stale:
                self._keep_a_copy(path)
            if rows is not None:  # First, so that no stored fold names forecasts that are absent.
                self._pack(path, [*self.predictions(earlier).values(), rows])
            self._replace(path, content)
            self._written[path] = cell_result.fingerprint
            self._journals[path] = journal.Journal.after(path, written)
        return result

    def put(self, cell_result: CellResult) -> bool:
        """Store a whole result at once. Returns whether an earlier one was set aside for it."""
        path, folds, kept = self.path(cell_result.cell), dict(cell_result.folds), []
        for number, fold in cell_result.folds.items():
            if isinstance(fold, FoldWithRows) and fold.rows is not None:
                folds[number] = replace(fold, predictions=predictions.name_of(fold.rows))
                kept.append(fold.rows)
        content = dumps(replace(cell_result, folds=folds)).encode()
        with self._writing():
            if replaces := self._whole(path) is not None:
                self._keep_a_copy(path)
            self._pack(path, kept)
            self._replace(path, content)
        return replaces

    def close(self) -> None:
        """Move the folds that were appended to journals into their cells' files."""
        for path in self._journals:
            if journal.path_of(path).exists():
                with self._writing():
                    self._whole(path)

    def withdraw(self, cell: Cell, folds: Collection[int]) -> None:
        """Take folds out of a cell, to be run again. A copy of the whole file is set aside."""
        path = self.path(cell)
        with self._writing():
            if (stored := self._whole(path)) is None:
                return
            self._keep_a_copy(path)
            kept = {number: fold for number, fold in stored.folds.items() if number not in folds}
            self._replace(path, dumps(replace(stored, folds=kept)).encode())

    def set_aside(self, cell: Cell) -> None:
        """Move the cell's file out of the way if it is, still, damaged."""
        with self._writing():
            self._undamaged(self.path(cell))

    def check_room(self, cells: Collection[Cell]) -> None:
        """Fail now, and not after hours of work, if these cells could not be written."""
        with self._writing():
            if shutil.disk_usage(self.directory).free < _BYTES_PER_CELL * len(cells):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            # Quotas and permissions show only in a real write.
            for folder in {_nearest_existing(self._folder(cell)) for cell in cells}:
                self._replace(folder / ".probe", bytes(_BYTES_PER_CELL))
                (folder / ".probe").unlink()

    def _append(
        self, path: Path, cell_result: CellResult, result: FoldResult, rows: Rows | None
    ) -> bool:
        """Add a fold to the cell's journal. Returns False if the cell must be rewritten instead."""
        log = self._journals.get(path)
        if log is None or (entry := log.entry(cell_result, result)) is None:
            return False
        if rows is not None:
            name = predictions.name_of(rows)
            self._replace(path.with_suffix(f".journal.{name}.npz"), predictions.pack({name: rows}))
        log.append(entry, result)
        return True

    def _whole(self, path: Path) -> CellResult | None:
        """Read a cell in order to change it, first moving any journal into its files."""
        stored, loose = self._undamaged(path), _loose_predictions(path)
        if stored and loose:
            self._pack(path, self.predictions(stored).values())
        if stored and journal.path_of(path).exists():
            self._replace(path, dumps(stored).encode())
        for file in (journal.path_of(path), *loose):
            file.unlink(missing_ok=True)
        return stored

    def _pack(self, path: Path, folds: Iterable[Rows]) -> None:
        named = {predictions.name_of(rows): rows for rows in folds}
        self._replace(_beside(path), predictions.pack(named))

    def _readable(self, paths: Iterable[Path]) -> Iterator[CellResult]:
        for path in paths:
            with suppress(DamagedFile):
                yield self.read(path)

    def _read(self, path: Path) -> CellResult | None:
        try:
            appended = journal.read(path)  # First, as a writer may be moving it into the file.
            cell_result = loads(path.read_bytes(), path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
        if self.path(cell_result.cell) != path:
            raise DamagedFile(path, f"it holds {cell_result.cell}, which belongs in another file")
        return journal.merged(cell_result, appended)

    def _undamaged(self, path: Path) -> CellResult | None:
        try:
            return self._read(path)
        except DamagedFile as damaged:
            aside = path.rename(self._aside(path, ".damaged"))
            note(f"{path} is damaged ({damaged.fault}); moved to {aside}.")
            return None

    def _folder(self, cell: Cell) -> Path:
        return self.directory / _safe(cell.dataset) / _safe(cell.model)

    def _keep_a_copy(self, path: Path) -> None:
        """Set a copy of a cell's files aside. A move would let others find the cell missing."""
        for file in filter(Path.exists, (path, _beside(path))):
            self._replace(self._aside(file, ".stale"), file.read_bytes())

    def _aside(self, path: Path, kind: str) -> Path:
        """An unused name for a file that is set aside."""
        folder = self.directory / kind / path.parent.relative_to(self.directory)
        folder.mkdir(parents=True, exist_ok=True)
        names = (folder / f"{path.name}.{number}" for number in count(1))
        return next(name for name in names if not name.exists())

    def _replace(self, path: Path, content: bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.directory / ".draft"  # One name will do: writers hold the lock.
        draft.unlink(missing_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            _move(draft, path)
        finally:
            draft.unlink(missing_ok=True)

    @cached_property
    def _lock(self) -> FileLock:
        return FileLock(self.directory / ".lock")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            with self._lock:
                yield
        except OSError as error:
            raise UsageError(
                f"Cannot write results to {self.directory}: {error.strerror}. Earlier results are "
                "intact; make room or choose another --results directory, and run again."
            ) from error


def _safe(name: str) -> str:
    return re.sub(r"[^\w.-]|^\.", "_", name, flags=re.ASCII)[:80]


def _beside(path: Path) -> Path:
    return path.with_suffix(".predictions.npz")


def _loose_predictions(path: Path) -> list[Path]:
    """List the files that hold the forecasts of the folds in a cell's journal."""
    return list(path.parent.glob(f"{path.stem}.journal.*.npz"))


def _move(draft: Path, path: Path) -> None:
    for pause in _PAUSES:
        try:
            draft.replace(path)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    draft.replace(path)


def _is_another_version(stored: CellResult, cell_result: CellResult, result: FoldResult) -> bool:
    if stored.fingerprint.changes(cell_result.fingerprint):
        return True
    return any(fold.imports.conflicts(result.imports) for fold in stored.done)


def _with_fold(cell_result: CellResult, result: FoldResult) -> bytes:
    folds = dict(cell_result.folds)
    if result.error is None or not folds.get(result.fold, result).scores:
        folds[result.fold] = result
    return dumps(replace(cell_result, folds=folds)).encode()


def _nearest_existing(folder: Path) -> Path:
    return next(each for each in (folder, *folder.parents) if each.exists())
