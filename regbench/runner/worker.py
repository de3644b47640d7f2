"""One worker process, which can crash or be killed without harm to the others."""

import os
import signal
import threading
import time
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress

import psutil
from loky import ProcessPoolExecutor

from regbench.core.dataset import Dataset
from regbench.core.results import FoldResult
from regbench.runner.fold import run_fold, warm_up
from regbench.runner.task import FoldTask

# One thread each, so that a fold's sums are the same however many workers there are. It is set in
# the environment because threadpoolctl cannot limit a library that loads later.
_ONE_THREAD = dict.fromkeys(
    (
        *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
        *("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT"),
    ),
    "1",
)


class Worker:
    """Runs folds one at a time, in a process that it starts again after a crash.

    It has an executor of its own, because one crash breaks a whole loky pool.
    """

    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None
        self._dataset: Dataset | None = None
        self._lock = threading.Lock()
        self._closed = False

    def run(self, task: FoldTask, dataset: Dataset, timeout: float | None = None) -> FoldResult:
        try:
            executor = self._started()
            new_data = None if dataset is self._dataset else dataset
            executor.submit(_prepare, task, new_data).result()
            self._dataset = dataset
            result: FoldResult = executor.submit(_run, task).result(timeout)
        except TimeoutError:
            cause = f"it took longer than --timeout {timeout:g} seconds"
        except (BrokenExecutor, CancelledError):
            cause = "its worker process crashed or was killed; if memory ran out, lower --jobs"
        else:
            return result
        self._kill()
        return FoldResult(task.fold, error=f"{task.spec.name}: {cause}")

    def close(self) -> None:
        """End the process at once, even in mid-fold. Safe from any thread."""
        self._closed = True
        self._kill()

    def _started(self) -> ProcessPoolExecutor:
        with self._lock:
            if self._closed:
                raise CancelledError
            if self._executor is None:
                self._executor = ProcessPoolExecutor(
                    1, env=_ONE_THREAD, initializer=_start, initargs=(os.getpid(),)
                )
            return self._executor

    def _kill(self) -> None:
        with self._lock:
            executor, self._executor, self._dataset = self._executor, None, None
        if executor is not None:
            executor.shutdown(kill_workers=True)


# What follows runs in the worker process.

_held: list[Dataset] = []
_warm: set[str] = set()


def _start(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C ends.
    os.dup2(2, 1)  # A model's chatter must not mix with the results on standard output.
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _leave_with(parent: int) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def _prepare(task: FoldTask, dataset: Dataset | None) -> None:
    if dataset is not None:
        _held[:] = [dataset]
    if task.spec.name not in _warm:
        warm_up(task)
        _warm.add(task.spec.name)


def _run(task: FoldTask) -> FoldResult:
    return run_fold(task, _held[0])
