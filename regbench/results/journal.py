"""The newest folds of a large cell, appended beside its file until that is next rewritten.

Rewriting a cell for each fold would take time that grows with the square of their number.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from regbench.core.records import CellResult, FoldResult, Imports
from regbench.results.format import DamagedFile, dumps, loads

SMALL = 20
"""The most folds for which a cell is rewritten after each, without a journal."""


def path_of(cell_file: Path) -> Path:
    return cell_file.with_suffix(".journal")


def read(cell_file: Path) -> list[CellResult]:
    """Return the entries, each with one fold. A line that was cut off is left out."""
    entries = []
    with suppress(FileNotFoundError):
        for line in path_of(cell_file).read_bytes().splitlines():
            with suppress(DamagedFile):
                entries.append(loads(line, cell_file))
    return entries


def merged(stored: CellResult, entries: list[CellResult]) -> CellResult:
    """Add the entries' folds to a result of the same version, never replacing scores."""
    folds = dict(stored.folds)
    for entry in entries:
        if (entry.cell, entry.fingerprint) == (stored.cell, stored.fingerprint):
            folds |= {n: new for n, new in entry.folds.items() if n not in folds or folds[n].error}
    return replace(stored, folds=folds)


@dataclass
class Journal:
    """What a writer knows of a cell that it wrote last, so that it can append without reading."""

    cell_file: Path
    head: CellResult
    """The result without its folds."""
    room: int
    """How many folds may be appended. The file is rewritten whenever their number has doubled."""
    outputs: list[str]
    done: set[int] = field(default_factory=set)
    imports: list[Imports] = field(default_factory=list)
    state: object = None

    @classmethod
    def after(cls, cell_file: Path, written: CellResult) -> "Journal":
        """Start a journal for a cell whose file has just been written whole."""
        room = len(written.folds) if len(written.folds) >= SMALL else 0
        journal = cls(cell_file, replace(written, folds={}), room, written.outputs)
        for result in written.done:
            journal._remember(result)
        journal.state = _state(cell_file)
        return journal

    def entry(self, cell_result: CellResult, result: FoldResult) -> bytes | None:
        """Return the line for a fold, or None if it cannot simply be appended."""
        if not self.room or result.fold in self.done or self.state != _state(self.cell_file):
            return None
        if replace(cell_result, folds={}) != self.head:
            return None
        if result.error is None and list(result.scores) != self.outputs:
            return None
        if any(earlier.conflicts(result.imports) for earlier in self.imports):
            return None
        line = dumps(replace(self.head, folds={result.fold: result})).replace("\n", "").encode()
        try:
            loads(line, self.cell_file)
        except DamagedFile:
            return None
        return line + b"\n"

    def append(self, entry: bytes, result: FoldResult) -> None:
        with path_of(self.cell_file).open("ab") as file:
            file.write(entry)
            file.flush()
            os.fsync(file.fileno())
        if result.error is None:
            self._remember(result)
        self.room, self.state = self.room - 1, _state(self.cell_file)

    def _remember(self, result: FoldResult) -> None:
        self.done.add(result.fold)
        if result.imports not in self.imports:
            self.imports.append(result.imports)


def _state(cell_file: Path) -> object:
    """Return something that changes when anybody writes to the cell or its journal."""
    found = (path.stat() for path in (cell_file, path_of(cell_file)) if path.exists())
    return [(status.st_ino, status.st_size, status.st_mtime_ns) for status in found]
