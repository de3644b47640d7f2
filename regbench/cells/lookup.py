"""Which stored result answers a request, and whether it can be trusted. Reads only."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal

from regbench.cells.resolve import resolve
from regbench.core.cell import Cell, Shape
from regbench.core.choices import FOLDS, Budget
from regbench.core.errors import UsageError
from regbench.core.places import shipped
from regbench.core.results import Experiment
from regbench.data.sources import identity_today
from regbench.models.external import ExternalSpec, is_external, stored_name
from regbench.models.registry import find_spec
from regbench.models.spec import ModelSpec
from regbench.store import DamagedFile, Store

State = Literal["complete", "partial", "failed", "stale", "damaged", "smoke", "missing"]
"""`smoke`: more was asked for, and only a smoke result is stored."""

_ANSWERED_BY: dict[Budget, tuple[Budget, ...]] = {
    "paper": ("paper",),
    "lean": ("paper", "lean"),
    "smoke": ("smoke",),
}


@dataclass(frozen=True)
class Answer:
    """What is stored for a cell. Only `complete`, `partial` and `failed` have usable folds."""

    cell: Cell
    """As it was asked for; the experiment's own cell has the budget that was used."""
    state: State
    experiment: Experiment | None = None
    from_reference: bool = False
    reasons: tuple[str, ...] = ()
    """Why it is failed, stale or damaged; for a missing cell, what is stored instead."""


def results_directory(directory: Path | str | None = None) -> Path:
    """The one given, else REGBENCH_RESULTS, else `results/local`."""
    return Path(directory or os.environ.get("REGBENCH_RESULTS") or "results/local")


def reference_directory() -> Path:
    return shipped("results/reference")


def stored_dataset_name(name: str) -> str:
    """What results call a dataset: `data/prices.csv:price` is known without its folder."""
    return re.sub(r"^([A-Za-z]:)?[^:]*[/\\]", "", name)


class Results:
    """A results directory and, with `fallback`, the shipped results for cells never tried in it."""

    def __init__(self, directory: Path | str | None = None, fallback: bool = False) -> None:
        self.store = Store(results_directory(directory))
        self._reference = Results(reference_directory()) if fallback else None
        self._read: dict[Path, Experiment] = {}

    def find(self, cell: Cell) -> Answer:
        cell = replace(cell, dataset=stored_dataset_name(cell.dataset))
        found = list(self._answers(cell))
        if found:
            usable = (each for each in found if each.state == "complete")
            return next(usable, min(found, key=lambda each: each.state == "stale"))
        if self._reference and (answer := self._reference.find(cell)).state != "missing":
            return replace(answer, from_reference=True)
        for smoke in self._answers(replace(cell, budget="smoke")):
            unusable = smoke.state in ("stale", "damaged")
            return replace(smoke, cell=cell, state=smoke.state if unusable else "smoke")
        others = (each.cell for each in islice(self._neighbours(cell), 3))
        instead = (f"{c.variant} is stored at the {c.budget} budget, seed {c.seed}" for c in others)
        return Answer(cell, "missing", reasons=tuple(instead))

    def answers(self) -> list[Answer]:
        """Every readable experiment in the directory itself. See `damaged` for the rest."""
        found = []
        for path in self.store.paths():
            with suppress(DamagedFile):
                experiment = self._experiment(path)
                found.append(_judge(experiment.cell, experiment, named=False))
        return found

    def damaged(self) -> list[DamagedFile]:
        faults = []
        for path in self.store.paths():
            try:
                self._experiment(path)
            except DamagedFile as fault:
                faults.append(fault)
        return faults

    def _answers(self, cell: Cell) -> Iterator[Answer]:
        # Results of one dataset share a shape, so no data is needed to learn it.
        neighbour = next(self._neighbours(cell), None)
        shape = neighbour.shape if neighbour else Shape(rows=1000, columns=10)
        spec = _spec(cell.model, neighbour)
        budgets = _ANSWERED_BY[cell.budget]
        cells = (resolve(replace(cell, budget=budget), "", shape, spec).cell for budget in budgets)
        for path in filter(Path.exists, dict.fromkeys(map(self.store.path, cells))):
            try:
                yield _judge(cell, self._experiment(path))
            except DamagedFile as fault:
                yield Answer(cell, "damaged", reasons=(str(fault),))

    def _neighbours(self, cell: Cell) -> Iterator[Experiment]:
        for path in self.store.neighbours(replace(cell, model=stored_name(cell.model))):
            with suppress(DamagedFile):
                yield self._experiment(path)

    def _experiment(self, path: Path) -> Experiment:
        if path not in self._read:
            self._read[path] = self.store.read(path)
        return self._read[path]


def _judge(cell: Cell, experiment: Experiment, named: bool = True) -> Answer:
    if changes := _changes(cell.model if named else None, experiment):
        return Answer(cell, "stale", experiment, reasons=tuple(changes))
    if experiment.failed:
        errors = (f"fold {result.fold}: {result.error}" for result in experiment.failed)
        return Answer(cell, "failed", experiment, reasons=tuple(errors))
    return Answer(cell, "complete" if len(experiment.folds) == FOLDS else "partial", experiment)


def _changes(named: str | None, experiment: Experiment) -> list[str]:
    stored = experiment.fingerprint
    try:
        spec = _spec(named, experiment)
    except UsageError:
        return ["the model no longer exists"]
    identity = identity_today(experiment.cell.dataset, experiment.origin) or stored.dataset
    return stored.changes(resolve(experiment.cell, identity, experiment.shape, spec).fingerprint)


def _spec(named: str | None, experiment: Experiment | None) -> ModelSpec:
    """A user's model is looked for where it is named, then where it was run from.

    If it is in neither place, no edit can be shown, and its results stand.
    """
    model = named or (experiment.cell.model if experiment else "")
    if not is_external(model) or model != stored_name(model):  # A path with a folder must exist.
        return find_spec(model)
    origin = experiment.origin.get("model") if experiment else None
    for place in filter(None, (named, origin or model)):
        with suppress(UsageError):
            return replace(find_spec(place), name=model)
    revision = experiment.fingerprint.revisions.get(model, "") if experiment else ""
    return ExternalSpec(model, model, "", cost=lambda *_: 0, revision=revision)
