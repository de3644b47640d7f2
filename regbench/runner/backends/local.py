"""Runs folds on this machine's cores."""

from collections import deque
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, suppress
from queue import SimpleQueue
from threading import Thread

from joblib import cpu_count

from regbench.core.dataset import Dataset
from regbench.core.records import FoldResult
from regbench.runner.backends.worker import Worker
from regbench.runner.task import FoldTask

Datasets = Mapping[tuple[str, str], Dataset]
"""By `FoldTask.data`."""

Finished = Generator[tuple[int, FoldResult], None, None]
"""Each task's position and result, as they finish. Closing it ends the folds under way."""


def available_cores() -> int:
    """The cores that affinity and container limits really leave to this process."""
    return int(cpu_count())


def run_locally(
    tasks: Sequence[FoldTask], datasets: Datasets, jobs: int, timeout: float | None
) -> Finished:
    waiting = deque(enumerate(tasks))
    finished: SimpleQueue[tuple[int, FoldResult] | Exception] = SimpleQueue()

    def take() -> tuple[int, FoldTask] | None:
        with suppress(IndexError):
            return waiting.popleft()
        return None

    def feed(worker: Worker) -> None:
        try:
            with closing(worker):
                for position, task in iter(take, None):
                    finished.put((position, worker.run(task, datasets[task.data], timeout)))
        except Exception as error:
            finished.put(error)

    count = min(jobs, len(tasks))
    workers = [Worker(gpu_share=1 / count) for _ in range(count)]
    threads = [Thread(target=feed, args=(worker,), daemon=True) for worker in workers]
    try:
        for thread in threads:
            thread.start()
        for _ in tasks:
            if isinstance(outcome := finished.get(), Exception):
                raise outcome
            yield outcome
        for thread in threads:
            thread.join()
    finally:
        for worker in workers:
            worker.cancel()
