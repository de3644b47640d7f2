"""Runs folds on this machine's cores."""

from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from queue import SimpleQueue

from loky import cpu_count

from regbench.core.dataset import Dataset
from regbench.core.results import FoldResult
from regbench.runner.task import FoldTask
from regbench.runner.worker import Worker


def available_cores() -> int:
    """The cores that affinity and container limits really leave to this process."""
    return int(cpu_count())


def run_locally(
    tasks: Sequence[FoldTask], datasets: Mapping[str, Dataset], jobs: int, timeout: float | None
) -> Generator[tuple[int, FoldResult], None, None]:
    """Each task's position and result, as they finish. Closing the generator ends the workers."""
    workers = [Worker() for _ in range(min(jobs, len(tasks)))]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(position: int) -> tuple[int, FoldResult]:
        worker, task = idle.get(), tasks[position]
        try:
            return position, worker.run(task, datasets[task.dataset], timeout)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(workers))
    try:
        for future in as_completed([threads.submit(run, each) for each in range(len(tasks))]):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
