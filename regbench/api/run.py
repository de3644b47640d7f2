"""Fits and scores cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from regbench.api.export import fold_records
from regbench.api.selection import Names, default_protocol, listed, model_cell, with_settings
from regbench.cells.lookup import results_directory
from regbench.core.cell import Cell, Settings
from regbench.core.choices import FOLDS, Budget, Protocol
from regbench.core.errors import UsageError, unknown
from regbench.core.notes import note
from regbench.core.results import Experiment, FoldResult
from regbench.data.sources import DataOptions, find_sources
from regbench.papers import load_paper
from regbench.runner.devices import check_device
from regbench.runner.execute import Execution, execute
from regbench.runner.plan import Job, make_plan
from regbench.store import Store

if TYPE_CHECKING:
    from pandas import DataFrame


class FoldsFailed(RuntimeError):
    """Some folds failed. The others are stored, and `scores` holds them."""

    def __init__(self, failures: Sequence[tuple[Cell, FoldResult]], scores: "DataFrame") -> None:
        cell, first = failures[0]
        super().__init__(
            f"{len(failures)} folds failed; fold {first.fold} of {cell}: {first.error}"
        )
        self.failures, self.scores = failures, scores


@dataclass(frozen=True)
class Request:
    """What to run: models on datasets, or a paper's cells, which those names then narrow."""

    datasets: Sequence[str] = ()
    models: Sequence[str] = ()
    paper: str | Path | None = None
    tables: Sequence[str] = ()
    with_models: Sequence[str] = ()
    params: Settings = field(default_factory=dict)
    protocol: Protocol | None = None
    budget: Budget = "lean"
    seed: int = 0
    folds: int = FOLDS
    force: bool = False
    data: DataOptions = field(default_factory=DataOptions)

    def __post_init__(self) -> None:
        for kind, value, choices in (
            ("budget", self.budget, Budget),
            ("protocol", self.protocol, Protocol),
        ):
            if value is not None and value not in get_args(choices):
                raise unknown(kind, value, get_args(choices))
        if not 1 <= self.folds <= FOLDS:
            raise UsageError(f"--folds takes a number from 1 to {FOLDS}, not {self.folds}.")
        if self.paper is None and (self.tables or self.with_models):
            raise UsageError("--table and --with go with --paper.")
        if self.paper is None and not (self.datasets and self.models):
            raise UsageError(
                "Say what to run: --dataset and --model, or --paper. "
                "`regbench list datasets`, `models` and `papers` show the names."
            )

    def cells(self) -> list[Cell]:
        cells = self._paper_cells(self.paper) if self.paper else self._named_cells()
        pinned = with_settings(cells, self.params)
        return [replace(cell, budget=self.budget, seed=self.seed) for cell in pinned]

    def _named_cells(self) -> list[Cell]:
        protocol = self.protocol or default_protocol(self.models)
        return [
            model_cell(model, name, protocol) for name in self.datasets for model in self.models
        ]

    def _paper_cells(self, name: str | Path) -> list[Cell]:
        paper = load_paper(name)
        if self.protocol not in (None, paper.protocol):
            raise UsageError(
                f"{paper.name} uses the {paper.protocol} protocol; leave --protocol out."
            )
        cells = paper.cells(self.tables, self.datasets, self.models)
        if not cells:
            raise UsageError(f"No cell of {paper.name} has that table, dataset and model.")
        if not self.with_models:
            return cells
        datasets = dict.fromkeys(cell.dataset for cell in cells)
        added = [model_cell(m, name, paper.protocol) for name in datasets for m in self.with_models]
        return [*cells, *added] if self.models else added


@dataclass(frozen=True)
class Outcome:
    """The requested folds as they are stored after a run, and those that failed in it."""

    experiments: Sequence[Experiment]
    failures: Sequence[tuple[Cell, FoldResult]]


def plan(request: Request, results: Path | str | None = None, quiet: bool = False) -> list[Job]:
    """Check the request, and find the folds that it still needs."""
    cells = request.cells()
    names = list(dict.fromkeys(cell.dataset for cell in cells))
    sources = dict(zip(names, find_sources(names, request.data), strict=True))
    for source in sources.values():
        for remark in () if quiet else source.notes:
            note(remark)
    store = Store(results_directory(results))
    return make_plan(cells, sources.__getitem__, store, request.folds, request.force)


def carry_out(request: Request, results: Path | str | None, how: Execution) -> Outcome:
    check_device(how.device, local=how.scheduler is None)
    store, jobs = Store(results_directory(results)), plan(request, results, how.quiet)
    if not how.quiet:
        missing, asked = sum(len(job.folds) for job in jobs), len(jobs) * request.folds
        note(f"Protocol {jobs[0].recipe.cell.protocol}: {missing} of {asked} folds to run.")
    failures = execute(jobs, store, how)
    return Outcome([_stored(job, store, request.folds) for job in jobs], failures)


def _stored(job: Job, store: Store, folds: int) -> Experiment:
    """Another run, of an edited model, may have replaced the cell: its scores are not ours."""
    stored = store.load(job.recipe.cell)
    if stored is None or stored.fingerprint.changes(job.recipe.fingerprint):
        return job.experiment
    return replace(stored, folds={n: fold for n, fold in stored.folds.items() if n < folds})


def run(
    dataset: Names | None = None,
    model: Names | None = None,
    *,
    paper: str | Path | None = None,
    table: str | Sequence[str] | None = None,
    with_model: Names | None = None,
    params: Settings | None = None,
    protocol: Protocol | None = None,
    budget: Budget = "lean",
    folds: int = FOLDS,
    seed: int = 0,
    force: bool = False,
    results: Path | str | None = None,
    jobs: int | None = None,
    device: str = "cpu",
    scheduler: str | None = None,
    timeout: float | None = None,
    quiet: bool = False,
    **data: Any,
) -> "DataFrame":
    """Do what `regbench run` does, and return one row per fold and output.

    The arguments are the command's options; `data` takes those about datasets, such as `target`,
    `drop` and `data_dir`. Raises `UsageError` before any work, and `FoldsFailed` after all of it.
    """
    from pandas import DataFrame

    request = Request(
        datasets=listed(dataset),
        models=listed(model),
        paper=paper,
        tables=listed(table),
        with_models=listed(with_model),
        params=params or {},
        protocol=protocol,
        budget=budget,
        seed=seed,
        folds=folds,
        force=force,
        data=data_options(**data),
    )
    outcome = carry_out(request, results, Execution(jobs, device, scheduler, timeout, quiet))
    scores = DataFrame([row for each in outcome.experiments for row in fold_records(each)])
    if outcome.failures:
        raise FoldsFailed(outcome.failures, scores)
    return scores


def data_options(**given: Any) -> DataOptions:
    """From Python's looser types: a path may be text, and one column needs no list."""
    for name, value in given.items():
        if name not in DataOptions.__dataclass_fields__:
            raise unknown("argument", name, DataOptions.__dataclass_fields__)
        if name in ("data_dir", "catalogue") and value is not None:
            given[name] = Path(value)
        elif name in ("drop", "categorical", "missing"):
            given[name] = tuple(listed(value))
    return DataOptions(**given)
