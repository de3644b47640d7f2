"""The inside of a worker process. It says when it is warm, and then sends each task's result."""

import os
import pickle
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import invalidate_caches
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from regbench.core.dataset import Dataset
from regbench.core.records import FoldResult
from regbench.core.startup import collect_less_often
from regbench.models.external import ExternalSpec
from regbench.runner.backends.isolation import ForkServer, die_with_parent, end_descendants
from regbench.runner.fold import run_fold, warm_up
from regbench.runner.task import FoldTask

SECONDS_TO_EXIT = 3

REST = "rest"
"""The request that ends a run. Its answer is the files of all the modules in the process."""


def serve() -> None:
    collect_less_often()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # A model's chatter must not mix with the replies, nor with the run's results.
    die_with_parent()
    if sys.platform != "win32":  # A model's forks would hold the pipe open, and hide a crash.
        os.register_at_fork(after_in_child=replies.close)
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    def reply(answer: object) -> None:
        try:
            replies.write(pickle.dumps(answer))
            replies.flush()
        except OSError:
            _remove_scratch()
            os._exit(1)

    session = _Session()
    for request in iter(inbox.get, None):
        if request == REST:
            session.rest()
            reply(_module_files())
        else:
            tasks, new_dataset = request
            session.prepare(tasks[0], new_dataset)
            reply(None)
            session.run(tasks, lambda position, result: reply((position, result)))
    _remove_scratch()


class _Session:
    """Holds the current run's dataset, and knows which of its models are warm."""

    def __init__(self) -> None:
        self._forks: ForkServer | None = None
        self._dataset: Dataset | None = None
        self._warm: set[str] = set()

    def prepare(self, task: FoldTask, new_dataset: Dataset | None) -> None:
        if new_dataset is not None:
            self._dataset = new_dataset
        if task.spec.name in self._warm:
            return
        self._warm.add(task.spec.name)
        invalidate_caches()  # The user may have saved a new module since the last run.
        if isinstance(task.spec, ExternalSpec):
            self._forks = self._forks or ForkServer(Path(sys.argv[1]))
            self._forks.prepare(task.spec)
        else:
            warm_up(task)

    def run(self, tasks: Sequence[FoldTask], deliver: Callable[[int, FoldResult], None]) -> None:
        assert self._dataset is not None
        if tasks[0].shares_gpu:
            from regbench.models.cuda import runs_kernels
            from regbench.runner.shared_gpu import run_together

            if runs_kernels(str(tasks[0].runtime["device"])):
                run_together(tasks, self._dataset, float(os.environ["REGBENCH_GPU_SHARE"]), deliver)
                return
        for position, task in enumerate(tasks):
            deliver(position, (self._forks.run if self._forks else run_fold)(task, self._dataset))

    def rest(self) -> None:
        self._dataset = None
        self._warm.clear()
        if self._forks:
            self._forks.rest()


def _remove_scratch() -> None:
    """Remove the fits' folders, which the parent cannot do if it was killed."""
    for folder in sys.argv[1:]:
        shutil.rmtree(folder, ignore_errors=True)


def _module_files() -> list[str]:
    """List the files of the loaded modules. Some libraries give a module a file that is none."""
    modules = list(sys.modules.values())
    files = (getattr(module, "__dict__", {}).get("__file__") for module in modules)
    return [file for file in files if isinstance(file, str) and os.path.isfile(file)]  # noqa: PTH113


def _listen(requests: IO[bytes], inbox: SimpleQueue[Any]) -> None:
    """Queue the parent's requests, and end the process, even mid-fold, when the pipe closes."""
    try:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                inbox.put(pickle.load(requests))
    finally:
        inbox.put(None)
    end_descendants()
    time.sleep(SECONDS_TO_EXIT)
    end_descendants()
    os._exit(1)


if __name__ == "__main__":
    serve()
