"""Carries out a plan, storing each fold as it finishes."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.util import find_spec

from regbench.core.cell import Cell
from regbench.core.errors import UsageError
from regbench.core.notes import note
from regbench.core.records import FoldResult
from regbench.results.store import Store
from regbench.runner.backends.local import Finished, available_cores, run_locally
from regbench.runner.plan import Job
from regbench.runner.progress import show_progress
from regbench.runner.task import FoldTask


@dataclass(frozen=True)
class Execution:
    """Where and how folds run. None of it is part of a cell."""

    jobs: int | None = None
    device: str = "cpu"
    scheduler: str | None = None
    timeout: float | None = None
    quiet: bool = False

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise UsageError(f"--jobs takes a number of at least 1, not {self.jobs}.")
        if self.timeout is not None and not self.timeout > 0:
            raise UsageError(
                f"--timeout takes a positive number of seconds, not {self.timeout:g}. "
                "Leave it out for no limit."
            )
        if self.scheduler is not None and not self.scheduler.strip():
            raise UsageError("--scheduler takes an address, such as tcp://HOST:8786.")
        if self.scheduler and not find_spec("distributed"):
            raise UsageError("--scheduler needs the cluster extra: pip install distributed.")


def execute(plan: Sequence[Job], store: Store, how: Execution) -> list[tuple[Cell, FoldResult]]:
    """Run and store the jobs' missing folds, and return those that failed."""
    jobs = [job for job in plan if job.folds]
    if not jobs:
        return []
    store.check_room([job.cell for job in jobs])
    work = [(job, task) for job in jobs for task in job.tasks(how.device)]
    tasks = [task for _, task in work]
    if how.device != "cpu" and not how.quiet:
        for name in dict.fromkeys(task.spec.name for task in tasks if "device" not in task.runtime):
            note(f"{name} has no GPU path, and stays on the CPU.")
    finished = _start(tasks, jobs, how)
    for job in jobs:
        if job.damaged:
            store.set_aside(job.cell)
        elif job.withdrawn:
            store.withdraw(job.cell, job.withdrawn)

    costs = [cost for job in jobs for cost in [job.seconds_per_fold] * len(job.folds)]
    failures = []
    cells, workers = [job.cell for job, _ in work], 1 if how.scheduler else _workers(how)
    with (
        show_progress(cells, costs, workers, how.quiet) as advance,
        closing(store),
        closing(finished),
    ):
        for position, result in finished:
            job = work[position][0]
            cell_result = replace(job.cell_result, warnings=job.data.warnings)
            recorded = store.save(cell_result, result)
            advance(position, recorded)
            if recorded.error:
                failures.append((cell_result.cell, recorded))
    return failures


def _start(tasks: Sequence[FoldTask], jobs: Sequence[Job], how: Execution) -> Finished:
    datasets = {(job.cell.dataset, job.cell.protocol): job.data.source.load() for job in jobs}
    if how.scheduler:
        from regbench.runner.backends.cluster import run_on_cluster

        return run_on_cluster(tasks, datasets, how.scheduler, how.timeout)
    return run_locally(tasks, datasets, _workers(how), how.timeout)


def _workers(how: Execution) -> int:
    cores = available_cores()
    usual = cores if how.device == "cpu" else 1  # Workers would share the one GPU.
    return min(how.jobs or usual, cores)
