"""One worker process, which can crash or be killed without harm to the others.

It is a plain subprocess that speaks over its standard input and output. A process pool would
break as a whole with one crash, leave a resource tracker behind when its parent is killed, and
refuse to start inside a cluster's daemonic workers.
"""

import ctypes
import os
import pickle
import signal
import sys
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from queue import SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from typing import IO, Any, cast

import cloudpickle
import psutil

from regbench.core.dataset import Dataset
from regbench.core.results import FoldResult
from regbench.core.startup import collect_less_often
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
_SECONDS_TO_WARM_UP = 600
"""What imports and compilation may take beyond a fold's timeout."""
_SECONDS_TO_EXIT = 3
_PR_SET_PDEATHSIG = 1


class Worker:
    """Runs folds one at a time, in a process that it starts again after a crash.

    Call `run` from one thread only: on Linux the process ends with the thread that started it.
    """

    def __init__(self) -> None:
        self._process: _Process | None = None
        self._lock = threading.Lock()
        self._cancelled = threading.Event()

    def run(self, task: FoldTask, dataset: Dataset, timeout: float | None = None) -> FoldResult:
        """A crash or a timeout comes back as a failed fold."""
        process = self._started()
        try:
            process.send(task, dataset)
            process.receive(timeout and timeout + _SECONDS_TO_WARM_UP)
            result: FoldResult = process.receive(timeout)
        except TimeoutError:
            cause = f"it took longer than --timeout {timeout:g} seconds"
        except (EOFError, OSError, pickle.UnpicklingError):
            status = process.close()
            if status == -signal.SIGTERM:  # A batch system ending the whole job: no fold's fault.
                self._cancelled.wait(_SECONDS_TO_EXIT)
            cause = f"its worker process {_ending(status)}"
        else:
            if result.error and task.runtime.get("device", "cpu") != "cpu":
                self.close()  # After some CUDA errors, every later call in the process fails too.
            return result
        self.close()
        if self._cancelled.is_set():
            raise CancelledError
        return FoldResult(task.fold, error=f"{task.spec.name}: {cause}")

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

    def _started(self) -> "_Process":
        with self._lock:
            if self._cancelled.is_set():
                raise CancelledError
            if not (self._process and self._process.is_alive()):
                self.close()
                self._process = _Process()
            return self._process


class _Process:
    """The parent's end of `_serve`."""

    def __init__(self) -> None:
        if sys.platform != "win32":  # The child inherits the mask, so Ctrl-C never reaches it.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self._child = Popen(
                [sys.executable, "-P", "-u", "-m", __name__],
                stdin=PIPE,
                stdout=PIPE,
                env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)},
            )
        finally:
            if sys.platform != "win32":
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        self._requests = cast(IO[bytes], self._child.stdin)
        self._replies = cast(IO[bytes], self._child.stdout)
        self._dataset: Dataset | None = None

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def send(self, task: FoldTask, dataset: Dataset) -> None:
        cloudpickle.dump((task, None if dataset is self._dataset else dataset), self._requests)
        self._requests.flush()
        self._dataset = dataset

    def receive(self, seconds: float | None) -> Any:
        """The next reply. If it is late, the process is killed."""
        late = threading.Event()

        def expire() -> None:
            late.set()
            self.kill()

        timer = threading.Timer(
            min(seconds or threading.TIMEOUT_MAX, threading.TIMEOUT_MAX), expire
        )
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
        """With any processes that a model has started."""
        descendants = []
        with suppress(psutil.Error):
            if self.is_alive():
                descendants = psutil.Process(self._child.pid).children(recursive=True)
        for process in (self._child, *descendants):
            with suppress(psutil.Error):
                process.kill()
        self._child.wait()

    def close(self) -> int:
        """Returns the exit status."""
        with suppress(OSError):
            self._requests.close()
        with suppress(TimeoutExpired):
            self._child.wait(_SECONDS_TO_EXIT)
        self.kill()
        self._replies.close()
        return self._child.returncode


def _ending(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    if -status == signal.SIGKILL:
        return "was killed; if memory ran out, run fewer folds at once (--jobs)"
    return f"crashed ({signal.strsignal(-status)})"


def _serve() -> None:
    """The worker process. It answers each task twice: when it is warm, and with the result."""
    collect_less_often()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # A model's chatter must not mix with the replies, nor with the run's results.
    if sys.platform == "linux":  # Unlike `_listen`, this also ends a model that holds the GIL.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if sys.platform != "win32":  # A model's forks would hold the pipe open, and hide a crash.
        os.register_at_fork(after_in_child=replies.close)
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    def reply(answer: FoldResult | None) -> None:
        try:
            replies.write(pickle.dumps(answer))
            replies.flush()
        except OSError:
            os._exit(1)

    warm = set()
    for task, new_dataset in iter(inbox.get, None):
        if new_dataset is not None:
            dataset = new_dataset
        if task.spec.name not in warm:
            warm_up(task)
            warm.add(task.spec.name)
        reply(None)
        reply(run_fold(task, dataset))


def _listen(requests: IO[bytes], inbox: SimpleQueue[Any]) -> None:
    """When the parent closes the pipe, or dies, the process ends even in mid-fold."""
    try:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                inbox.put(pickle.load(requests))
    finally:
        inbox.put(None)
    time.sleep(_SECONDS_TO_EXIT)
    os._exit(1)


if __name__ == "__main__":
    _serve()
