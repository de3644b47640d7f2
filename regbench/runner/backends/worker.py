"""One worker process, which can crash or be killed without harm to the others.

It is a plain subprocess that speaks over its standard input and output. A process pool would
break as a whole with one crash, leave a resource tracker behind when its parent is killed, and
refuse to start inside a cluster's daemonic workers.
"""

import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired
from typing import IO, Any, cast

import cloudpickle

from regbench.core.dataset import Dataset
from regbench.core.records import FoldResult
from regbench.models.external import ExternalSpec
from regbench.runner.backends import isolation, serve
from regbench.runner.task import FoldTask, Mishap

# One thread each, so that a fold's sums are the same however many workers there are. It is set in
# the environment because threadpoolctl cannot limit a library that loads later.
_ONE_THREAD = dict.fromkeys(
    (
        *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
        *("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT"),
    ),
    "1",
)
_SECONDS_TO_WARM_UP = 600
"""What imports and compilation may take beyond a fold's timeout."""

Tenant = frozenset[str] | None


def tenant_of(task: FoldTask) -> Tenant:
    """Return the packages that a user's model imports, or None for a built-in model.

    Only models with the same tenant share a process, since a result records the packages in it.
    """
    if not isinstance(task.spec, ExternalSpec):
        return None
    names = frozenset(name.partition(".")[0] for name in task.spec.importer.libraries)
    return names - sys.stdlib_module_names


class Worker:
    """Runs folds one at a time, in a process that it starts again after a crash.

    Call `run` from one thread only: on Linux the process ends with the thread that started it.
    """

    def __init__(self, gpu_share: float = 1.0) -> None:
        self._gpu_share = gpu_share
        self._process: _Process | None = None
        self._lock = threading.Lock()
        self._cancelled = threading.Event()

    def run(self, task: FoldTask, dataset: Dataset, timeout: float | None = None) -> FoldResult:
        """Run a fold. A crash or a timeout comes back as a failed fold."""
        [(_, result)] = self.run_all([task], dataset, timeout)
        return result

    def run_all(
        self, tasks: Sequence[FoldTask], dataset: Dataset, timeout: float | None = None
    ) -> Iterator[tuple[int, FoldResult]]:
        """Run folds of one cell, and yield each one's position and result as it finishes.

        Folds that share a GPU may all finish at the end, so they pool their timeouts.
        """
        first, left, spoilt = tasks[0], dict(enumerate(tasks)), False
        process = self._started(tenant_of(first))
        try:
            process.send(tasks, dataset)
            process.receive(timeout and timeout + _SECONDS_TO_WARM_UP)
            deadline = timeout and time.monotonic() + timeout * len(tasks)
            while left:
                position, result = process.receive(deadline and deadline - time.monotonic())
                # After some CUDA errors, every later call in the process fails too.
                spoilt |= bool(result.error) and first.on_gpu
                del left[position]
                yield position, result
        except TimeoutError:
            cause = f"it took longer than --timeout {timeout:g} seconds"
            if len(tasks) > 1:
                cause += f" for each of the {len(tasks)} folds that ran together"
        except (EOFError, OSError, pickle.UnpicklingError):
            status = process.close()
            if status == -signal.SIGTERM:  # A batch system ending the whole job: no fold's fault.
                self._cancelled.wait(serve.SECONDS_TO_EXIT)
            cause = isolation.ending(status)
        else:
            if spoilt or (first.spec.is_external and not isolation.FORKS):
                self.close()
            return
        self.close()
        if self._cancelled.is_set():
            raise CancelledError
        for position, task in left.items():
            yield position, Mishap(task.fold.number, error=f"{task.spec.name}: {cause}")

    def rest(self) -> list[str]:
        """Have the idle process drop its run's data and folders. Returns its modules' files."""
        if self._process and self._process.is_alive():
            with suppress(EOFError, OSError, pickle.UnpicklingError):
                return self._process.rest()
        self.close()
        return []

    def disown(self) -> None:
        """Let go of the idle process without ending it, in a fork of the one that started it."""
        if self._process:
            self._process.close_pipes()

    def close(self) -> None:
        """Let the idle process exit."""
        if self._process:
            self._process.close()

    def cancel(self) -> None:
        """Kill the process, from any thread. From now on `run` raises `CancelledError`."""
        with self._lock:
            self._cancelled.set()
            if self._process:
                self._process.kill()

    def _started(self, tenant: Tenant) -> "_Process":
        if self._process and self._process.tenant != tenant:
            self.close()
        with self._lock:
            if self._cancelled.is_set():
                raise CancelledError
            if not (self._process and self._process.wake()):
                self.close()
                self._process = _Process(tenant, self._gpu_share)
            return self._process


class _Process:
    """The parent's end of `serve`."""

    def __init__(self, tenant: Tenant, gpu_share: float) -> None:
        self.tenant = tenant
        self._scratch = [] if tenant is None else [tempfile.mkdtemp(prefix="regbench-")]
        environment = {**os.environ, **_ONE_THREAD, "REGBENCH_GPU_SHARE": str(gpu_share)}
        environment["PYTHONPATH"] = os.pathsep.join(sys.path)
        # Dask's nanny sets this, and it makes every large array cost a system call.
        environment.pop("MALLOC_TRIM_THRESHOLD_", None)
        if sys.platform != "win32":  # The child inherits the mask, so Ctrl-C never reaches it.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self._child = Popen(
                [sys.executable, "-P", "-u", "-m", serve.__name__, *self._scratch],
                stdin=PIPE,
                stdout=PIPE,
                env=environment,
            )
        finally:
            if sys.platform != "win32":
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        self._requests = cast(IO[bytes], self._child.stdin)
        self._replies = cast(IO[bytes], self._child.stdout)
        self._dataset: Dataset | None = None
        self._rests = False

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def send(self, tasks: Sequence[FoldTask], dataset: Dataset) -> None:
        cloudpickle.dump((tasks, None if dataset is self._dataset else dataset), self._requests)
        self._requests.flush()
        self._dataset = dataset

    def rest(self) -> list[str]:
        pickle.dump(serve.REST, self._requests)
        self._requests.flush()
        self._dataset = None
        files: list[str] = self.receive(serve.SECONDS_TO_EXIT)
        self._remove_scratch()
        self._rests = True
        return files

    def wake(self) -> bool:
        """Make its folder again if it has rested. Returns whether it can take a fold."""
        try:
            for folder in self._scratch if self._rests else ():
                Path(folder).mkdir(mode=0o700)
        except OSError:
            return False
        self._rests = False
        return self.is_alive()

    def receive(self, seconds: float | None) -> Any:
        """The next reply. If it is late, the process is killed."""
        if seconds is None:
            return pickle.load(self._replies)
        late = threading.Event()

        def expire() -> None:
            late.set()
            self.kill()

        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), expire)
        timer.daemon = True
        timer.start()
        try:
            return pickle.load(self._replies)
        finally:
            timer.cancel()
            timer.join()
            if late.is_set():
                raise TimeoutError

    def kill(self) -> None:
        """Kill the process with any that a model has started, and remove its fits' folders."""
        if self.is_alive():
            isolation.end_descendants(self._child.pid)
        self._child.kill()
        self._child.wait()
        self._remove_scratch()

    def _remove_scratch(self) -> None:
        for folder in self._scratch:
            shutil.rmtree(folder, ignore_errors=True)

    def close_pipes(self) -> None:
        self._requests.close()
        self._replies.close()

    def close(self) -> int:
        """End the process, and return its exit status."""
        with suppress(OSError):
            self._requests.close()
        with suppress(TimeoutExpired):
            self._child.wait(serve.SECONDS_TO_EXIT)
        self.kill()
        self._replies.close()
        return self._child.returncode
