"""Runs folds on this machine's cores."""

from collections import deque
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from queue import SimpleQueue

from joblib import cpu_count

from regbench.core.dataset import Dataset
from regbench.core.records import FoldResult
from regbench.runner.backends.warm import keepers
from regbench.runner.backends.worker import Worker, tenant_of
from regbench.runner.task import FoldTask

Datasets = Mapping[tuple[str, str], Dataset]
"""The datasets of a run, by `FoldTask.data`."""

Finished = Generator[tuple[int, FoldResult], None, None]
"""Each task's position and result, as they finish. Closing it ends the folds under way."""


def available_cores() -> int:
    """The cores that affinity and container limits really leave to this process."""
    return int(cpu_count())


def run_locally(
    tasks: Sequence[FoldTask], datasets: Datasets, jobs: int, timeout: float | None
) -> Finished:
    """Run the tasks, with those that one process can serve following each other."""
    tenants = [tenant_of(task) for task in tasks]
    turns = {tenant: turn for turn, tenant in enumerate(dict.fromkeys(tenants))}
    waiting = deque(sorted(enumerate(tasks), key=lambda each: turns[tenants[each[0]]]))
    finished: SimpleQueue[tuple[int, FoldResult] | Exception] = SimpleQueue()

    def take() -> tuple[int, FoldTask] | None:
        with suppress(IndexError):
            return waiting.popleft()
        return None

    def feed(worker: Worker) -> None:
        try:
            for position, task in iter(take, None):
                finished.put((position, worker.run(task, datasets[task.data], timeout)))
        except Exception as error:
            finished.put(error)

    on_gpu = any(task.runtime.get("device", "cpu") != "cpu" for task in tasks)
    with keepers(min(jobs, len(tasks)), on_gpu) as lent:
        for keeper in lent:
            keeper.give(feed)
        for _ in tasks:
            if isinstance(outcome := finished.get(), Exception):
                raise outcome
            yield outcome
