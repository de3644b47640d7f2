"""Finds the stored result for a cell, and says whether it can be trusted. It never writes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Literal

from regbench.core.cell import RACE, Cell, Shape
from regbench.core.choices import ONE_PER_TEST_SET, Budget
from regbench.core.dataset import KeyColumn
from regbench.core.errors import UsageError
from regbench.core.origin import Origin
from regbench.core.records import CellResult
from regbench.data.origins import source_today
from regbench.data.source import Source
from regbench.protocols import find_protocol
from regbench.protocols.base import SPLITS
from regbench.results.directories import directory_to_read, reference_directory, results_directory
from regbench.results.format import DamagedFile
from regbench.results.inputs import Inputs
from regbench.results.likeness import difference
from regbench.results.reading import identity_for, reading_changes
from regbench.results.resolve import resolve
from regbench.results.store import Store

State = Literal[
    "complete",
    "one per test set",
    "partial",
    "failed",
    "stale",
    "damaged",
    "other data",
    "smoke",
    "missing",
]
"""The state of a cell. `smoke`: only a smoke result is stored, but more was asked for. `other
data`: it is current, but its file or reading options differ from the request's or its neighbours'.
"""

FINISHED = ("complete", "one per test set")
UNUSABLE = ("stale", "damaged", "other data")

_SERVED_BY: dict[Budget, tuple[Budget, ...]] = {
    "paper": ("paper",),
    "lean": ("paper", "lean"),
    "smoke": ("smoke",),
}


@dataclass(frozen=True)
class Lookup:
    """What is stored for a cell. One in an `UNUSABLE` state has no folds that may be shown."""

    cell: Cell
    """The cell as it was asked for. The result's own cell has the budget that was used."""
    state: State
    cell_result: CellResult | None = None
    from_reference: bool = False
    reasons: tuple[str, ...] = ()
    """Why it is failed or unusable; for a missing cell, what is stored instead."""
    origin: Origin = field(default_factory=Origin)
    """Where its files are today, for a command that would run it."""
    unverified: tuple[str, ...] = ()
    """The user's files and objects that cannot be found, so that an edit would not show."""

    @classmethod
    def of(cls, cell: Cell, stored: CellResult, origin: Origin) -> "Lookup":
        """Describe a result that is current, by the folds that it has."""
        if errors := tuple(f"fold {each.fold}: {each.error}" for each in stored.failed):
            return cls(cell, "failed", stored, reasons=errors, origin=origin)
        state: State = "partial"
        if len(stored.folds) == stored.fold_count:
            state = "complete"
        elif stored.folds.keys() >= set(_one_per_test_set(stored)):
            state = "one per test set"
        return cls(cell, state, stored, origin=origin)


class Results:
    """A results directory and, with `fallback`, the shipped results for cells never tried in it."""

    def __init__(
        self,
        directory: Path | str | None = None,
        fallback: bool = False,
        writing: bool = False,
        all_folds: bool = False,
    ) -> None:
        """Open a directory. With `all_folds`, one fold for each test set counts as partial."""
        self._enough = ("complete",) if all_folds else FINISHED
        self.store = Store((results_directory if writing else directory_to_read)(directory))
        self.inputs, self.writing = Inputs(self.store), writing
        self._sources: dict[object, Source | None] = {}
        self._reference = Results(reference_directory(), all_folds=all_folds) if fallback else None

    def find(self, cell: Cell) -> Lookup:
        """Find the best stored result for a cell whose names have been resolved."""
        if found := self._lookups(cell):
            usable = (each for each in found if each.state in self._enough)
            return next(usable, min(found, key=lambda each: each.state in UNUSABLE))
        if self._reference and (lookup := self._reference.find(cell)).state != "missing":
            return replace(lookup, from_reference=True)
        if smoke_runs := self._lookups(replace(cell, budget="smoke")):
            smoke = smoke_runs[0]
            state = smoke.state if smoke.state in UNUSABLE else "smoke"
            return replace(smoke, cell=cell, state=state)
        others = (each.cell for each in islice(self.store.neighbours(cell), 3))
        instead = (f"{c.variant} is stored ({c.search}, {c.budget}, seed {c.seed})" for c in others)
        return Lookup(
            cell, "missing", reasons=tuple(instead), origin=self.inputs.origin(cell, None)
        )

    @cached_property
    def lookups(self) -> list[Lookup]:
        """Every readable result in the directory itself."""
        return [self._judge(each.cell, each) for each in self.store.cell_results()]

    def lookups_on(self, datasets: Collection[str]) -> list[Lookup]:
        """Return the `lookups` on these datasets, without reading the files of any other."""
        found = (each for name in set(datasets) for each in self.store.cell_results(name))
        in_order = sorted(found, key=lambda each: self.store.path(each.cell))
        return [self._judge(each.cell, each) for each in in_order]

    def _lookups(self, cell: Cell) -> list[Lookup]:
        """Look up each result that could serve. Stored neighbours give the budget its shape."""
        found: dict[Path, Lookup] = {}
        shapes: set[Shape] = set()
        for neighbour in self.store.neighbours(cell):
            if neighbour.shape in shapes:
                continue
            shapes.add(neighbour.shape)
            for path in self._paths(cell, neighbour):
                found[path] = self._lookup(cell, path)
                if found[path].state in self._enough:
                    return list(found.values())
        if shapes:
            return list(found.values())
        faults = self.store.damaged(self.store.neighbour_paths(cell))
        return [self._lookup(cell, fault.path) for fault in faults]

    def _paths(self, cell: Cell, neighbour: CellResult) -> Iterator[Path]:
        """Yield the files that could serve, best first: full grid, then lean, each with a race."""
        spec = self.inputs.spec(cell.model, neighbour)
        serving = [replace(cell, budget=budget) for budget in _SERVED_BY[cell.budget]]
        if neighbour.imported:  # A budget and a bag say how regbench trains, which it did not.
            serving = [replace(cell, budget=neighbour.cell.budget, bag=neighbour.cell.bag)]
        if cell.search == Cell.search and (spec.rungs or spec.is_external):
            serving = [x for each in serving for x in (each, replace(each, search=RACE))]
        for each in serving:
            resolved = resolve(each, "", neighbour.shape, spec)
            if (path := self.store.path(resolved.cell)).exists():
                yield path

    def _lookup(self, cell: Cell, path: Path) -> Lookup:
        try:
            return self._judge(cell, self.store.read(path))
        except DamagedFile as fault:
            origin = self.inputs.origin(cell, None)
            return Lookup(cell, "damaged", reasons=(str(fault),), origin=origin)

    def _judge(self, cell: Cell, cell_result: CellResult) -> Lookup:
        lookup = Lookup.of(cell, cell_result, self.inputs.origin(cell, cell_result))
        if lookup.state in FINISHED and lookup.state not in self._enough:
            lookup = replace(lookup, state="partial")
        if other := self._other_data(lookup, cell_result):
            return replace(lookup, state="other data", reasons=(other,))
        try:
            changes, unverified = self._changes(lookup, cell_result)
        except UsageError:
            changes, unverified = ["the model, protocol or search no longer exists"], []
        lookup = replace(lookup, unverified=tuple(unverified))
        return replace(lookup, state="stale", reasons=tuple(changes)) if changes else lookup

    def _other_data(self, lookup: Lookup, cell_result: CellResult) -> str | None:
        """Say how the result's file was read, if the request says to read it another way."""
        asked, stored = self.inputs.sources.get(lookup.cell.dataset), self.store.origin(cell_result)
        if asked is None or asked.folder is None:
            return None
        then = source_today(lookup.cell.dataset, stored)
        if then is None or then.identity == asked.identity:
            return None
        return difference(stored, lookup.origin)

    def _changes(self, lookup: Lookup, cell_result: CellResult) -> tuple[list[str], list[str]]:
        """List why the result is stale, and the files that could not be checked."""
        cell, stored, unverified = cell_result.cell, cell_result.fingerprint, []
        spec = self.inputs.spec(cell.model, cell_result)
        if getattr(spec, "absent", False):
            unverified.append(cell.model)
        protocol = self.inputs.protocol(cell.protocol, cell_result)
        identity, read_otherwise = stored.dataset, []
        if source := self._source(cell.dataset, lookup.origin, protocol.key):
            identity = identity_for(source, cell_result)
            read_otherwise = reading_changes(source, cell_result)
        else:
            unverified.append(cell.dataset)
        if protocol.file and not protocol.file.is_file():
            unverified.append(protocol.file.name)
            splits = {name: value for name, value in stored.revisions.items() if name == SPLITS}
        else:
            splits = dict(protocol.revisions)
        today = resolve(cell, identity, cell_result.shape, spec, splits)
        return [*read_otherwise, *today.changes(cell_result)], unverified

    def _source(self, dataset: str, origin: Origin, key: KeyColumn | None) -> Source | None:
        """Find a dataset as it is today, once for all the results that share it."""
        named = self.inputs.sources.get(dataset)
        place = (named or dataset, repr(Origin().with_table_of(origin)), key)
        if place not in self._sources:
            source = named or source_today(dataset, origin)
            self._sources[place] = replace(source, key=key) if source and key else source
        return self._sources[place]


def _one_per_test_set(stored: CellResult) -> Sequence[int]:
    try:
        return find_protocol(stored.cell.protocol).select(ONE_PER_TEST_SET, stored.fold_count)
    except UsageError:  # The protocol no longer exists, so the result is stale.
        return range(stored.fold_count)
