"""Runs folds on this machine's cores."""

from collections import deque
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from queue import SimpleQueue

from joblib import cpu_count

from regbench.core.dataset import Dataset
from regbench.core.records import FoldResult
from regbench.runner.backends.warm import keepers
from regbench.runner.backends.worker import Tenant, Worker, tenant_of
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
    waiting = deque(_bundles(tasks))
    finished: SimpleQueue[tuple[int, FoldResult] | Exception] = SimpleQueue()

    def take() -> list[int] | None:
        with suppress(IndexError):
            return waiting.popleft()
        return None

    def feed(worker: Worker) -> None:
        try:
            for positions in iter(take, None):
                bundle = [tasks[position] for position in positions]
                for place, result in worker.run_all(bundle, datasets[bundle[0].data], timeout):
                    finished.put((positions[place], result))
        except Exception as error:
            finished.put(error)

    with keepers(min(jobs, len(waiting)), any(task.on_gpu for task in tasks)) as lent:
        for keeper in lent:
            keeper.give(feed)
        for _ in tasks:
            if isinstance(outcome := finished.get(), Exception):
                raise outcome
            yield outcome


def _bundles(tasks: Sequence[FoldTask]) -> list[list[int]]:
    """List the positions of the tasks that go to a worker together, one tenant after another."""
    by_tenant: dict[Tenant, dict[object, list[int]]] = {}
    for position, task in enumerate(tasks):
        bundle = id(task.resolved) if task.shares_gpu else ("alone", position)
        by_tenant.setdefault(tenant_of(task), {}).setdefault(bundle, []).append(position)
    return [bundle for bundles in by_tenant.values() for bundle in bundles.values()]
