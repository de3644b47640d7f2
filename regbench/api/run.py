"""Fits and scores cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from regbench.analysis.cell_score import CellScore
from regbench.api.export import columns, fold_records
from regbench.core.cell import Cell
from regbench.core.choices import ONE_PER_TEST_SET, Folds
from regbench.core.errors import UsageError
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.core.records import CellResult, FoldResult
from regbench.data.sources import refuse_unused_reading
from regbench.report.wording import equal_terms
from regbench.request.names import listed
from regbench.request.options.commands import RunOptions
from regbench.request.request import Request
from regbench.results.lookup import FINISHED, Lookup, Results
from regbench.results.store import Store
from regbench.runner.devices import check_device
from regbench.runner.execute import Execution, execute
from regbench.runner.plan import Demand, Job, make_plan
from regbench.runner.splitting import SplitData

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
class Plan:
    jobs: Sequence[Job]
    reused: Sequence[Lookup]
    """Shipped results, which stand in for their cells."""
    store: Store


@dataclass(frozen=True)
class Outcome:
    """The cells as they are stored after a run, and the folds that failed in it."""

    lookups: Sequence[Lookup]
    failures: Sequence[tuple[Cell, FoldResult]]


@takes(RunOptions)
def run(options: RunOptions) -> "DataFrame":
    """Do what `regbench run` does, and return one row per fold and output.

    Raises `UsageError` before any work, and `FoldsFailed` after all of it.
    """
    from pandas import DataFrame

    outcome = carry_out(options)
    records = []
    for lookup in outcome.lookups:
        assert lookup.cell_result is not None
        score = CellScore([lookup], "rmse", folds=options.folds)
        for record in fold_records(lookup.cell_result):
            if record["fold"] in score.numbers:
                records.append({**record, "source": score.source})
    scores = DataFrame(records, columns=[*columns(), "source"])
    if outcome.failures:
        raise FoldsFailed(outcome.failures, scores)
    return scores


def plan(options: RunOptions) -> Plan:
    """Check the request, and find the folds that it still needs."""
    if options.reuse_reference and (options.force or options.keep_predictions):
        raise UsageError(
            "--reuse-reference skips cells that --force and --keep-predictions need run. "
            "Leave one out."
        )
    results = Results(options.results, options.reuse_reference, writing=True)
    request = Request(options, results)
    cells = request.cells()
    refuse_unused_reading(options, results.inputs.sources.values())
    found = map(results.find, cells) if options.reuse_reference else ()
    reused = {str(x.cell.key()): x for x in found if x.from_reference and x.state in FINISHED}
    demand = Demand(options.folds, options.force, options.keep_predictions)
    jobs = make_plan([cell for cell in cells if str(cell.key()) not in reused], results, demand)
    for data in () if options.quiet else dict.fromkeys(job.data for job in jobs):
        for remark in data.notes:
            note(remark)
    if not options.quiet:
        _note_equal_terms(request)
    if reused and not options.quiet:
        _note_reuse(list(reused.values()), options.folds)
    return Plan(jobs, list(reused.values()), results.store)


def carry_out(options: RunOptions) -> Outcome:
    how = Execution(options.jobs, options.device, options.scheduler, options.timeout, options.quiet)
    check_device(how.device, local=how.scheduler is None)
    planned = plan(options)
    jobs, store = planned.jobs, planned.store
    if jobs and not how.quiet:
        missing, asked = sum(len(job.folds) for job in jobs), sum(len(job.asked) for job in jobs)
        if not (options.paper or options.search or listed(options.model)):
            note("No --model was given, so five baselines run untuned, at their default settings.")
        note(f"Protocol {jobs[0].cell.protocol}: {missing} of {asked} folds to run.")
        for data in dict.fromkeys(job.data for job in jobs if job.folds):
            _warn_of_ties(data, [job for job in jobs if job.data is data and job.folds])
    failures = execute(jobs, store, how)
    lookups = [Lookup.of(job.cell, _stored(job, store), job.cell_result.origin) for job in jobs]
    return Outcome([*lookups, *planned.reused], failures)


def _note_reuse(reused: Sequence[Lookup], folds: Folds | None) -> None:
    note(f"The shipped results answer {len(reused)} of the cells.")
    fewer = sum(each.state == "one per test set" for each in reused)
    if fewer and folds != ONE_PER_TEST_SET:
        note(
            f"Only one fold for each test set was run in {fewer} of those. "
            "Leave out --reuse-reference to run every fold."
        )


def _note_equal_terms(request: Request) -> None:
    if request.paper and request.added and (request.bag or request.paper.bag) == 1:
        for remark in equal_terms(request.paper, ["your model"]):
            note(remark)


def _warn_of_ties(data: SplitData, jobs: Sequence[Job]) -> None:
    if any(job.resolved.spec.predicts_distribution() for job in jobs):
        for warning in data.warnings:
            if warning.kind == "nll":
                note(f"Warning about {data.source.name}: {warning.text}")


def _stored(job: Job, store: Store) -> CellResult:
    """Load a job's result, unless a run of an edited model has replaced it since."""
    stored = store.load(job.cell)
    if stored is None or stored.fingerprint.changes(job.resolved.fingerprint):
        return job.cell_result
    return stored
