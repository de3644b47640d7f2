"""Works out which folds a request still needs. Whatever can be refused is refused here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from regbench.core.cell import Cell, Settings
from regbench.core.choices import Folds
from regbench.core.dataset import Fold
from regbench.core.digests import fold_seed
from regbench.core.errors import UsageError, unknown
from regbench.core.origin import Origin
from regbench.core.records import CellResult
from regbench.models.adapter import Adapter
from regbench.models.spec import RUNTIME_SETTINGS, ModelSpec
from regbench.results.format import DamagedFile
from regbench.results.lookup import Results
from regbench.results.older import fitted_otherwise
from regbench.results.reading import identity_for, reading_changes
from regbench.results.resolve import ResolvedCell, resolve
from regbench.results.store import Store
from regbench.runner.estimates import by_formula, correction
from regbench.runner.splitting import SplitData
from regbench.runner.subsets import with_fraction
from regbench.runner.task import FoldTask
from regbench.searches.base import combinations


@dataclass(frozen=True)
class Demand:
    """What a run wants of each of its cells."""

    folds: Folds | None = None
    force: bool = False
    keep_predictions: bool = False


@dataclass(frozen=True)
class Job:
    """A cell's missing folds."""

    resolved: ResolvedCell
    data: SplitData
    demand: Demand
    results: Path
    folds: tuple[int, ...] = ()
    damaged: DamagedFile | None = None
    withdrawn: Sequence[int] = ()
    """The stored folds that stop counting when the job starts."""

    @property
    def cell(self) -> Cell:
        return self.resolved.cell

    @property
    def asked(self) -> list[int]:
        """The folds that the run wants, finished ones too."""
        return self.data.protocol.select(self.demand.folds, self.data.protocol.count)

    @cached_property
    def cell_result(self) -> CellResult:
        """The result, still without folds, that the job's folds are added to."""
        resolved, source, protocol = self.resolved, self.data.source, self.data.protocol
        origin = source.origin | source.reader | resolved.spec.origin | Origin(splits=protocol.file)
        if origin or resolved.spec.is_external:
            origin |= Origin(project=Path.cwd(), results=self.results.resolve())
        return CellResult(
            self.cell, resolved.fingerprint, resolved.shape, origin, {}, protocol.count
        )

    @cached_property
    def candidates(self) -> list[Settings]:
        """The settings that the first fold tries."""
        return self.resolved.candidates(self._seed(0))

    @property
    def fits_per_fold(self) -> int:
        if self.cell.bag > 1:
            return len(self.candidates) + self.cell.bag - 1
        return len(self.candidates) + self._refits if self._searches else 1

    @property
    def seconds_per_fold(self) -> float:
        """A rough guess, in CPU time; 0 for a user's model, of which nothing is known."""
        seconds = by_formula(self.resolved, self.candidates, self.data.protocol.refits)
        seconds *= self.cell.train_fraction
        return seconds and seconds * correction(self.cell.dataset, self.cell.model)

    def tasks(self, device: str) -> list[FoldTask]:
        if not self.folds:
            return []
        self.data.check_folds(list(map(self.fold, self.asked)))
        self._fetch_weights()
        spec, refits = self.resolved.spec, self._refits
        names, warm_up = spec.setting_names, None
        if not (spec.is_external or self.cell.budget == "smoke"):
            quick = combinations(spec.grid("smoke", self.resolved.shape))[0]
            warm_up = {**self.candidates[0], **quick}
        tasks = []
        for number in self.folds:
            fold, seed = self.fold(number), self._seed(number)
            offered: dict[str, int | str] = {"random_state": seed, "device": device, "n_jobs": 1}
            runtime = {name: value for name, value in offered.items() if name in names}
            keep = self.demand.keep_predictions
            tasks.append(FoldTask(self.resolved, fold, refits, seed, runtime, warm_up, keep))
        return tasks

    def fold(self, number: int) -> Fold:
        fold, fraction = self.data.fold(number), self.cell.train_fraction
        if fraction == 1:
            return fold
        return with_fraction(fold, fraction, self.data.protocol.refits, self._seed(number))

    def _seed(self, fold: int) -> int:
        return fold_seed(self.cell.seed, self.data.source.seed_name, fold)

    @property
    def _searches(self) -> bool:
        return self.resolved.spec.needs_search(self._refits, len(self.candidates))

    @property
    def _refits(self) -> bool:
        """Whether the scored model also trains on the validation rows, as any bag then does."""
        return self.data.protocol.refits and (self.resolved.spec.refittable or self.cell.bag > 1)

    def _fetch_weights(self) -> None:
        """Download pretrained weights in the driver, so that workers need no network."""
        if checkpoint := self.resolved.spec.checkpoint:
            for own in {each.get("weights") for each in self.candidates}:
                checkpoint.find(own, download=self.data.source.options.may_download)


def make_plan(cells: Iterable[Cell], results: Results, demand: Demand) -> list[Job]:
    """Return a job for each distinct cell, including finished ones. Nothing is written."""
    inputs, store = results.inputs, results.store
    datasets: dict[tuple[str, str], SplitData] = {}
    jobs: dict[Path, Job] = {}
    for cell in cells:
        if (key := (cell.dataset, cell.protocol)) not in datasets:
            protocol = inputs.protocol(cell.protocol)
            datasets[key] = SplitData.of(inputs.sources[cell.dataset], protocol)
            datasets[key].protocol.check_folds(demand.folds)
        job = _job(cell, inputs.spec(cell.model), datasets[key], store, demand)
        jobs.setdefault(store.path(job.cell), job)
    return list(jobs.values())


def _job(cell: Cell, spec: ModelSpec, data: SplitData, store: Store, demand: Demand) -> Job:
    def planned(cell: Cell) -> Job:
        resolved = resolve(cell, data.source.identity, data.shape, spec, data.protocol.revisions)
        job = Job(resolved, data, demand, store.directory)
        return _with_missing(_under(job, parsed=data.source.parsed), store)

    _check_names(spec, {**cell.grid, **cell.settings})
    if cell.bag > 1 and data.protocol.key and data.protocol.key.kind == "time":
        raise UsageError(
            f"--bag does not go with {cell.protocol}: its inner folds would train on rows that "
            "are later than their validation rows. Leave --bag out."
        )
    job = planned(cell)
    if job.cell.budget == "lean" and not demand.force:
        in_full = planned(replace(cell, budget="paper"))
        job = job if in_full.folds else in_full
    for part in job.resolved.parts:
        if job.folds and part.extra and not part.extra.installed:
            raise UsageError(f"{part.name} needs {part.extra.package}: {part.extra.command}")
    if job.folds and (cell.settings or cell.grid or spec.is_external):
        _check_values(spec, job.candidates)
    return job


def _with_missing(job: Job, store: Store) -> Job:
    job = replace(job, folds=tuple(job.asked))
    try:
        stored = store.load(job.cell)
    except DamagedFile as damaged:
        return replace(job, damaged=damaged)
    if stored is None:
        return job
    source = job.data.source
    changes = _under(job, dataset=identity_for(source, stored)).resolved.changes(stored)
    # A user's model may have changed in a way that no hash shows, so none of its folds stay.
    start_anew = job.demand.force and job.resolved.spec.is_external
    if changes or start_anew or reading_changes(source, stored) or _fitted_otherwise(job, stored):
        same_fingerprint = not stored.fingerprint.changes(job.resolved.fingerprint)
        return replace(job, withdrawn=list(stored.folds) if same_fingerprint else ())
    # An earlier format may say the same in other terms, and further folds are stored in those.
    job = _under(job, dataset=stored.fingerprint.dataset, revisions=stored.fingerprint.revisions)
    if job.demand.force:
        return replace(job, withdrawn=job.folds)
    done = (
        store.predictions(stored) if job.demand.keep_predictions else [r.fold for r in stored.done]
    )
    return replace(job, folds=tuple(fold for fold in job.folds if fold not in done))


def _fitted_otherwise(job: Job, stored: CellResult) -> bool:
    spec, done = job.resolved.spec, {fold.fold for fold in stored.done}
    if not spec.is_external or all(fold.train_share is not None for fold in stored.done):
        return False  # Listing the candidates would import the model.
    adds_folds = not done.issuperset(job.asked)
    return fitted_otherwise(stored, job.data.source, spec, job.candidates[0], adds_folds)


def _under(job: Job, **parts: Any) -> Job:
    """Return the job with these parts of its fingerprint replaced."""
    fingerprint = replace(job.resolved.fingerprint, **parts)
    return replace(job, resolved=replace(job.resolved, fingerprint=fingerprint))


def _check_names(spec: ModelSpec, settings: Mapping[str, object]) -> None:
    known = spec.setting_names if settings else []
    for name in settings:
        if name in RUNTIME_SETTINGS and not spec.is_external:
            raise UsageError(
                f"regbench itself sets {name}: use --seed, --device or --jobs instead."
            )
        if name not in known and not spec.takes_any_setting:
            raise unknown(f"setting of {spec.name}", name, known)


def _check_values(spec: ModelSpec, candidates: Sequence[Settings]) -> None:
    if not candidates:
        raise UsageError(f"The grid of {spec.name} is empty: one of its settings has no value.")
    with spec.opened() as model_class:
        for settings in candidates:
            try:
                Adapter(model_class, settings).check_settings()
            except UsageError:
                raise
            except (TypeError, ValueError) as error:
                raise UsageError(f"Invalid settings for {spec.name}: {error}") from error
