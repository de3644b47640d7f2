"""Which folds a request still needs. Everything that can be refused is refused here."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from regbench.cells.resolve import Resolved, resolve
from regbench.core.cell import Cell, Grid, Shape
from regbench.core.choices import FOLDS
from regbench.core.digests import fold_seed
from regbench.core.errors import UsageError, unknown
from regbench.core.results import Experiment
from regbench.data.folds import training_rows
from regbench.data.sources import Source
from regbench.models.adapter import Adapter, declared_grid
from regbench.models.external import ExternalSpec
from regbench.models.registry import find_spec
from regbench.models.spec import RUNTIME_SETTINGS, ModelSpec
from regbench.runner.task import FoldTask, candidates
from regbench.store import DamagedFile, Store


@dataclass(frozen=True)
class Job:
    """A cell's missing folds."""

    recipe: Resolved
    source: Source
    grid: Grid
    """The recipe's, with the grid that a user's model declares."""
    folds: tuple[int, ...]
    damaged: DamagedFile | None = None
    forced: bool = False

    @property
    def withdrawn(self) -> Sequence[int]:
        """The stored folds that stop counting when it starts.

        A user's model may have changed in a way that no hash shows, so none of its folds stay.
        """
        if not self.forced:
            return ()
        return range(FOLDS) if isinstance(self.recipe.spec, ExternalSpec) else self.folds

    @property
    def experiment(self) -> Experiment:
        """What its folds are stored under."""
        recipe, origin = self.recipe, dict(self.source.origin)
        if isinstance(spec := recipe.spec, ExternalSpec) and spec.file:
            origin["model"] = f"{spec.file}:{spec.path.rpartition(':')[2]}"
        return Experiment(recipe.cell, recipe.fingerprint, recipe.shape, origin)

    @property
    def fits_per_fold(self) -> int:
        spec, protocol = self.recipe.spec, self.recipe.cell.protocol
        options = len(candidates(self.grid))
        searched = options if spec.searches(protocol, options) else 0
        return searched + (spec.own_split or protocol == "holdout")

    @property
    def seconds_per_fold(self) -> float:
        """A rough guess, in CPU time; 0 for a user's model, of which nothing is known."""
        spec, shape = self.recipe.spec, self.recipe.shape
        costs = [spec.cost(shape, {**spec.defaults, **each}) for each in candidates(self.grid)]
        return sum(costs) / len(costs) * self.fits_per_fold

    def tasks(self, device: str) -> list[FoldTask]:
        if not self.folds:
            return []
        cell, spec = self.recipe.cell, self.recipe.spec
        external = isinstance(spec, ExternalSpec)
        names = spec.setting_names
        quick = {**candidates(self.grid)[0], **candidates(spec.grid("smoke", self.recipe.shape))[0]}
        warm_up = None if external or cell.budget == "smoke" else quick
        tasks = []
        for fold in self.folds:
            seed = fold_seed(cell.seed, self.source.seed_name, fold)
            offered: dict[str, int | str] = {"random_state": seed, "device": device, "n_jobs": 1}
            runtime = {name: value for name, value in offered.items() if name in names}
            tasks.append(
                FoldTask(cell.dataset, cell.protocol, fold, seed, spec, self.grid, runtime, warm_up)
            )
        return tasks


def make_plan(
    cells: Iterable[Cell], source_of: Callable[[str], Source], store: Store, folds: int, force: bool
) -> list[Job]:
    """One job for each distinct cell, finished ones too. Nothing is written."""
    jobs: dict[object, Job] = {}
    for cell in cells:
        source, spec = source_of(cell.dataset), find_spec(cell.model)
        shape = Shape(training_rows(cell.protocol, source.rows), source.columns)
        cell = replace(cell, dataset=source.name)
        _check_names(spec, {**cell.grid, **cell.settings})
        recipe = resolve(cell, source.identity, shape, spec)
        if cell.budget == "lean" and not force:
            in_full = resolve(replace(cell, budget="paper"), source.identity, shape, spec)
            if _missing(in_full, store, folds) == ((), None):
                recipe = in_full
        missing, damaged = _missing(recipe, store, folds)
        todo = tuple(range(folds)) if force else missing
        job = Job(recipe, source, _whole_grid(recipe), todo, damaged, force)
        if job.folds and (cell.settings or cell.grid or isinstance(spec, ExternalSpec)):
            _check_values(spec, job.grid)
        earlier = jobs.setdefault(store.path(recipe.cell), job)
        if earlier.recipe.fingerprint != recipe.fingerprint:
            raise UsageError(
                f"Two different files would both be stored as {recipe.cell}. Rename one."
            )
    return list(jobs.values())


def _missing(
    recipe: Resolved, store: Store, folds: int
) -> tuple[tuple[int, ...], DamagedFile | None]:
    try:
        stored = store.load(recipe.cell)
    except DamagedFile as damaged:
        return tuple(range(folds)), damaged
    current = stored and not stored.fingerprint.changes(recipe.fingerprint)
    done = {result.fold for result in stored.done} if stored and current else set()
    return tuple(fold for fold in range(folds) if fold not in done), None


def _whole_grid(recipe: Resolved) -> Grid:
    if not isinstance(recipe.spec, ExternalSpec):
        return recipe.grid
    declared = declared_grid(recipe.spec.load())
    kept = 1 if recipe.cell.budget == "smoke" else None
    return {**{name: values[:kept] for name, values in declared.items()}, **recipe.grid}


def _check_names(spec: ModelSpec, settings: Mapping[str, object]) -> None:
    for name in settings:
        if name in RUNTIME_SETTINGS and not isinstance(spec, ExternalSpec):
            raise UsageError(f"The run sets {name}: use --seed, --device or --jobs instead.")
        if name not in spec.setting_names:
            raise unknown(f"setting of {spec.name}", name, spec.setting_names)


def _check_values(spec: ModelSpec, grid: Grid) -> None:
    if not (options := candidates(grid)):
        raise UsageError(f"The grid of {spec.name} is empty: {json.dumps(grid, default=repr)}.")
    for settings in options:
        try:
            Adapter(spec.load(), settings).check_settings()
        except UsageError:
            raise
        except (TypeError, ValueError) as error:
            raise UsageError(f"Invalid settings for {spec.name}: {error}") from error
