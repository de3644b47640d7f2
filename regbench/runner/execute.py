"""Carries out a plan, storing each fold as it finishes."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from regbench.core.cell import Cell
from regbench.core.notes import note
from regbench.core.results import FoldResult
from regbench.runner.local import available_cores, run_locally
from regbench.runner.plan import Job
from regbench.runner.progress import show_progress
from regbench.store import Store

_BYTES_PER_FOLD = 2_000


@dataclass(frozen=True)
class Execution:
    """Where and how folds run. None of it is part of a cell."""

    jobs: int | None = None
    device: str = "cpu"
    scheduler: str | None = None
    timeout: float | None = None
    quiet: bool = False


def execute(plan: Sequence[Job], store: Store, how: Execution) -> list[tuple[Cell, FoldResult]]:
    """Returns the folds that failed."""
    work = [(job, task) for job in plan for task in job.tasks(how.device)]
    if not work:
        return []
    store.check_room(_BYTES_PER_FOLD * len(work))
    sources = {job.source.name: job.source for job, _ in work}
    datasets = {name: source.load() for name, source in sources.items()}
    for job in plan:
        if job.damaged and (shelf := store.set_aside(job.damaged)):
            note(f"{job.damaged.path} is damaged ({job.damaged.fault}); moved to {shelf}.")

    tasks = [task for _, task in work]
    cores = available_cores()
    finished = run_locally(tasks, datasets, min(how.jobs or cores, cores), how.timeout)
    failures = []
    costs = [job.seconds_per_fold for job, _ in work]
    with show_progress(costs, how.quiet) as advance, closing(finished):
        for position, result in finished:
            experiment = work[position][0].experiment
            store.save(experiment, result)
            advance(position, experiment.cell, result)
            if result.error:
                failures.append((experiment.cell, result))
    return failures
