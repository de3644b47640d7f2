"""Runs each fold of a user's model in a process that has never run one.

A model can keep state in a class, a module or a default argument, and would so carry one fold's
training rows into the fold that tests on them. On Linux the worker imports the large libraries
once, and forks for each fold. Elsewhere a fork is unsafe, and the worker itself is replaced.
"""

import ctypes
import os
import pickle
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from tempfile import TemporaryFile

import psutil

from regbench.core.dataset import Dataset
from regbench.core.records import FoldResult
from regbench.models.external import ExternalSpec, imports
from regbench.runner.fold import run_fold
from regbench.runner.task import FoldTask

FORKS = sys.platform == "linux"

_FORK_SAFE = frozenset(
    {"numpy", "scipy", "pandas", "sklearn", "joblib", "statsmodels", "torch"}
    | {"xgboost", "lightgbm", "catboost", "ngboost"}
)
"""Libraries that are known to work in a fork of the process that imported them."""

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


class ForkServer:
    """In a worker process that serves one user's model, and never runs that model's code itself."""

    def __init__(self, spec: ExternalSpec) -> None:
        self._before = frozenset(sys.modules)
        for name in sorted(spec.importer.libraries):
            if name.partition(".")[0] in _FORK_SAFE:
                with suppress(Exception):  # It may be an attribute; the fold reports real faults.
                    import_module(name)
        if "torch" in sys.modules:
            with suppress(ImportError):  # The first optimiser would import it: a second a fold.
                import_module("torch._dynamo")
        imports.distributions()
        if FORKS:
            # This process outlives a killed run for a moment, to end all that the model started.
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, 0)
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)

    def run(self, task: FoldTask, dataset: Dataset) -> FoldResult:
        try:
            return self._in_a_fork(task, dataset) if FORKS else self._run(task, dataset)
        finally:
            end_descendants()

    def _run(self, task: FoldTask, dataset: Dataset) -> FoldResult:
        assert isinstance(task.spec, ExternalSpec)
        with task.spec.importer.active():
            result = run_fold(task, dataset)
            return replace(result, imports=imports.imported(task.spec.importer, self._before))

    def _in_a_fork(self, task: FoldTask, dataset: Dataset) -> FoldResult:
        with TemporaryFile() as answer:  # A pipe would be held open by the model's own forks.
            if (child := os.fork()) == 0:
                try:
                    die_with_parent()
                    answer.write(pickle.dumps(self._run(task, dataset)))
                    answer.flush()
                finally:
                    os._exit(0)
            try:
                status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            except ChildProcessError:  # The run has ended, and `end_descendants` reaped it first.
                status = -signal.SIGKILL
            answer.seek(0)
            if status == 0 and (content := answer.read()):
                result: FoldResult = pickle.loads(content)
                return result
        return FoldResult(task.fold.number, error=f"{task.spec.name}: {ending(status)}")


def die_with_parent() -> None:
    """This also ends a model that holds the GIL."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def end_descendants(pid: int | None = None) -> None:
    """Of this process, or of another."""
    with suppress(psutil.Error):
        descendants = psutil.Process(pid).children(recursive=True)
        for process in descendants:
            with suppress(psutil.Error):
                process.kill()
        if pid is None:
            psutil.wait_procs(descendants, timeout=1)


def ending(status: int) -> str:
    if status >= 0:
        return f"its worker process exited with status {status}"
    if -status == signal.SIGKILL:
        return "its worker process was killed; if memory ran out, run fewer folds at once (--jobs)"
    return f"its worker process crashed ({signal.strsignal(-status)})"
