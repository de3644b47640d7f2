"""A results directory: one file per cell, replaced atomically under a lock."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path

from filelock import FileLock

from regbench.core.cell import Cell
from regbench.core.digests import digest
from regbench.core.errors import UsageError
from regbench.core.results import Experiment, FoldResult
from regbench.store import format as file_format
from regbench.store.format import DamagedFile

_NAME = "*-*-" + "[0-9a-f]" * 10 + ".json"


class Store:
    """Readers need no lock, and never write."""

    def __init__(self, directory: Path | str) -> None:
        self.directory = Path(directory)

    def path(self, cell: Cell) -> Path:
        name = f"{cell.protocol}-{cell.budget}-{digest(asdict(cell))[:10]}.json"
        return self._folder(cell) / name

    def paths(self) -> list[Path]:
        return sorted(self.directory.glob(f"[!.]*/*/{_NAME}"))

    def neighbours(self, cell: Cell) -> Iterator[Path]:
        """The files of a cell's dataset, model and protocol, whatever their settings."""
        return self._folder(cell).glob(f"{cell.protocol}-*.json")

    def read(self, path: Path) -> Experiment:
        try:
            experiment = file_format.read(path)
        except OSError as error:
            raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
        if self.path(experiment.cell) != path:
            raise DamagedFile(path, f"it holds {experiment.cell}, which belongs in another file")
        return experiment

    def load(self, cell: Cell) -> Experiment | None:
        """None if the cell was never run. Raises `DamagedFile` rather than pretend so."""
        path = self.path(cell)
        return self.read(path) if path.exists() else None

    def save(self, experiment: Experiment, result: FoldResult) -> None:
        """Add a fold to what is stored of the experiment.

        A failure never replaces scores, and a stale or damaged file is set aside, not overwritten.
        """
        path = self.path(experiment.cell)
        with self._writing():
            folds = dict(self._current_folds(experiment))
            if result.error is None or not folds.get(result.fold, result).scores:
                folds[result.fold] = result
            self._replace(path, file_format.dumps(replace(experiment, folds=folds)).encode())

    def set_aside(self, damaged: DamagedFile) -> Path | None:
        """Move a damaged file out of the way; None if another run has already done so."""
        with self._writing():
            try:
                if damaged.path.exists():
                    self.read(damaged.path)
            except DamagedFile:
                return self._move(damaged.path, ".damaged")
        return None

    def check_room(self, size: int) -> None:
        """Fail now, and not after hours of work, if so many bytes cannot be written."""
        with self._writing():
            probe = self.directory / ".probe"
            self._replace(probe, bytes(size))
            probe.unlink()

    def _current_folds(self, experiment: Experiment) -> dict[int, FoldResult]:
        try:
            stored = self.load(experiment.cell)
        except DamagedFile as damaged:
            self._move(damaged.path, ".damaged")
            return {}
        if stored and stored.fingerprint.changes(experiment.fingerprint):
            self._move(self.path(stored.cell), ".stale")
            return {}
        return dict(stored.folds) if stored else {}

    def _folder(self, cell: Cell) -> Path:
        dataset, model = (
            re.sub(r"[^\w.-]|^\.", "_", name, flags=re.ASCII)[:80]
            for name in (cell.dataset, cell.model)
        )
        return self.directory / dataset / model

    def _move(self, path: Path, shelf: str) -> Path:
        folder = self.directory / shelf / path.parent.relative_to(self.directory)
        folder.mkdir(parents=True, exist_ok=True)
        names = (folder / f"{path.name}.{number}" for number in count(1))
        return path.rename(next(name for name in names if not name.exists()))

    def _replace(self, path: Path, content: bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.directory / ".draft"  # One name will do: writers hold the lock.
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            with FileLock(self.directory / ".lock"):
                yield
        except OSError as error:
            raise UsageError(
                f"Cannot write results to {self.directory}: {error.strerror}. Earlier results are "
                "intact; make room or choose another --results directory, and run again."
            ) from error
