"""Keeps workers between the runs of one program, so that a notebook imports its libraries once.

A worker is used again only if a new one would start in the same circumstances and load the same
code. It ends when it has been idle for long, and with the program.
"""

import atexit
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from queue import SimpleQueue

from regbench.runner.backends.worker import Worker

IDLE_SECONDS = 300.0

_KEEPS = sys.platform != "win32"
"""Whether idle workers are kept. On Windows, one would lock its current folder."""


class Keeper:
    """A worker with a thread of its own, since on Linux a worker ends with its starter's thread."""

    def __init__(self, circumstances: object, gpu_share: float) -> None:
        self.worker = Worker(gpu_share)
        self._circumstances, self._started = circumstances, time.time()
        self._loaded: Sequence[str] = ()
        self._jobs: SimpleQueue[Callable[[Worker], None] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        self._timer: threading.Timer | None = None

    def give(self, job: Callable[[Worker], None]) -> None:
        """Have the worker's thread call `job`, which must not raise."""
        self._jobs.put(job)

    def rest(self) -> None:
        """Join the idle workers. Every fold that it was given must have finished."""
        self._loaded = self.worker.rest()
        self._timer = threading.Timer(IDLE_SECONDS, self.end_if_idle)
        self._timer.daemon = True
        _idle.append(self)
        self._timer.start()

    def take(self) -> bool:
        """Leave the idle workers. Returns False if another thread has taken this one first."""
        try:
            _idle.remove(self)
        except ValueError:
            return False
        assert self._timer is not None
        self._timer.cancel()
        return True

    def is_current(self, circumstances: object) -> bool:
        if circumstances != self._circumstances:
            return False
        try:
            changed = (os.stat(file).st_ctime for file in self._loaded)  # noqa: PTH116 (quicker)
            return max(changed, default=0) < self._started
        except OSError:
            return False

    def end(self) -> None:
        self._jobs.put(None)
        self._thread.join()

    def end_if_idle(self) -> None:
        if self.take():
            self.end()

    def _serve(self) -> None:
        with closing(self.worker):
            for job in iter(self._jobs.get, None):
                job(self.worker)


_idle: list[Keeper] = []


@contextmanager
def keepers(count: int, on_gpu: bool) -> Iterator[list[Keeper]]:
    """Lend so many workers. They are killed if the block raises, and none is kept on a GPU."""
    circumstances, lent = (_circumstances(), on_gpu), list[Keeper]()
    try:
        for keeper in _idle.copy():
            if not keeper.is_current(circumstances):
                keeper.end_if_idle()
            elif len(lent) < count and keeper.take():
                lent.append(keeper)
        while len(lent) < count:
            lent.append(Keeper(circumstances, gpu_share=1 / count if on_gpu else 1.0))
        yield lent
        while lent and _KEEPS and not on_gpu:
            lent[-1].rest()
            lent.pop()
    except BaseException:
        for keeper in lent:
            keeper.worker.cancel()
        raise
    finally:
        for keeper in lent:
            keeper.end()


@atexit.register
def end_idle() -> None:
    for keeper in _idle.copy():
        keeper.end_if_idle()


def _circumstances() -> object:
    """Return all that a new worker would take from this process, and the packages it would find."""
    inodes, packages = [], []
    for place in (os.curdir, 2):  # The current folder, and standard error.
        with suppress(OSError):
            inodes.append(os.stat(place)[1:3])  # noqa: PTH116
    for folder in sys.path:
        with suppress(OSError):
            names = os.listdir(folder or os.curdir)  # noqa: PTH208
            packages += sorted(name for name in names if name.endswith(("-info", ".pth")))
    folders = os.path.realpath(os.curdir), tempfile.gettempdir(), *sys.path
    return folders, inodes, dict(os.environ), packages


def _disown() -> None:
    """Leave the idle workers to the parent of this fork, and let them see when that one dies."""
    while _idle:
        _idle.pop().worker.disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown)
