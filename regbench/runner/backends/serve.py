"""The inside of a worker process. It answers a task twice: when it is warm, and with the result."""

import os
import pickle
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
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

    def reply(answer: FoldResult | None) -> None:
        try:
            replies.write(pickle.dumps(answer))
            replies.flush()
        except OSError:
            _remove_scratch()
            os._exit(1)

    runners: dict[str, Callable[[FoldTask, Dataset], FoldResult]] = {}
    for task, new_dataset in iter(inbox.get, None):
        if new_dataset is not None:
            dataset = new_dataset
        if task.spec.name not in runners:
            runners[task.spec.name] = _prepared(task)
        reply(None)
        reply(runners[task.spec.name](task, dataset))
    _remove_scratch()


def _remove_scratch() -> None:
    """Remove the fits' folders, which the parent cannot do if it was killed."""
    for folder in sys.argv[1:]:
        shutil.rmtree(folder, ignore_errors=True)


def _prepared(task: FoldTask) -> Callable[[FoldTask, Dataset], FoldResult]:
    if isinstance(task.spec, ExternalSpec):
        return ForkServer(task.spec, Path(sys.argv[1])).run
    warm_up(task)
    return run_fold


def _listen(requests: IO[bytes], inbox: SimpleQueue[Any]) -> None:
    """When the parent closes the pipe, or dies, the process ends even in mid-fold."""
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
