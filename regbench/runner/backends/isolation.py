"""Runs each fold of a user's model in a process that has never run one.

A model can keep state in a class, a module or a default argument, and would so carry one fold's
training rows into the fold that tests on them. On Linux the worker imports the large libraries
once, and forks for each fold. Elsewhere a fork is unsafe, and the worker itself is replaced.
"""

import ctypes
import gc
import os
import pickle
import signal
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryFile
from typing import cast

import psutil

from regbench.core.dataset import Dataset
from regbench.core.errors import ModelError, UsageError
from regbench.core.records import FoldResult
from regbench.models.external import ExternalSpec, imports
from regbench.models.external.source import code_hash
from regbench.models.specs import registered
from regbench.results.input_files import input_checksum
from regbench.runner.environment import environment
from regbench.runner.file_watch import FileWatch
from regbench.runner.fold import failure, run_fold
from regbench.runner.folders import Scratch, temporary_files_in
from regbench.runner.task import FoldTask, Mishap

FORKS = sys.platform == "linux"

_FORK_SAFE = frozenset(
    {"numpy", "scipy", "pandas", "sklearn", "joblib", "statsmodels", "torch"}
    | {"xgboost", "lightgbm", "catboost", "ngboost"}
)
"""Libraries that are known to work in a fork of the process that imported them."""

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


class ForkServer:
    """Serves users' models in a worker process, and never runs their code itself."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._scratch: Scratch | None = None
        self._before = frozenset(sys.modules)
        self._preloaded, self._module_count = dict[str, object](), 0
        self._remembered: object = None
        if FORKS:
            # This process outlives a killed run for a moment, to end all that the model started.
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, 0)
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)

    def prepare(self, spec: ExternalSpec) -> None:
        """Import the model's large libraries, and lay out the folders for this run's fits."""
        self._scratch = self._scratch or Scratch(self._root)
        for name in sorted(spec.importer.libraries):
            _import_if_safe(name)
        if "torch" in sys.modules:
            with suppress(ImportError):  # The first optimiser would import it: a second a fold.
                import_module("torch._dynamo")
        imports.distributions()

    def rest(self) -> None:
        """Forget this run's folders, since the next run may find other files in the project."""
        self._scratch = None

    def run(self, task: FoldTask, dataset: Dataset) -> FoldResult:
        assert self._scratch is not None
        if len(sys.modules) != self._module_count:
            self._preloaded, self._module_count = _gained(self._before), len(sys.modules)
        _mark_modules()
        with self._scratch.for_one_fold():
            try:
                result = self._in_a_fork(task, dataset) if FORKS else self._run(task, dataset)
            finally:
                if _may_have_children():
                    end_descendants()
        seen = (task.spec.name, dataset.checksums, result.imports, len(sys.modules))
        if FORKS and seen != self._remembered:
            _remember(task, dataset, result)
            self._remembered = seen
        return result

    def _run(self, task: FoldTask, dataset: Dataset) -> FoldResult:
        assert isinstance(task.spec, ExternalSpec)
        assert self._scratch is not None
        importer, scratch = task.spec.importer, self._scratch
        watch = FileWatch(scratch, task.planned_at)
        with importer.active(), temporary_files_in(scratch.temporary):
            with watch.active():
                result = run_fold(task, dataset, scratch)
            if result.error:
                return result
            try:
                read = {*watch.inputs(), *task.spec.dependencies()}
                new = self._preloaded | {name: sys.modules[name] for name in _since_the_mark()}
                used = imports.imported(importer, new, read, input_checksum, scratch.outside)
            except (ModelError, UsageError, OSError) as error:
                return failure(task, error)
        return replace(result, imports=used)

    def _in_a_fork(self, task: FoldTask, dataset: Dataset) -> FoldResult:
        with TemporaryFile() as answer:  # A pipe would be held open by the model's own forks.
            gc.freeze()  # A collection in the fork would copy every page that it looks at.
            if (child := os.fork()) == 0:
                try:
                    die_with_parent()
                    outcome = self._run(task, dataset)
                    answer.write(pickle.dumps((outcome, _since_the_mark())))
                    answer.flush()
                finally:
                    os._exit(0)
            gc.unfreeze()
            try:
                status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            except ChildProcessError:  # The run has ended, and `end_descendants` reaped it first.
                status = -signal.SIGKILL
            answer.seek(0)
            if status == 0 and (content := answer.read()):
                result, modules = cast(tuple[FoldResult, list[str]], pickle.loads(content))
                for name in modules:  # Later forks then need not import them.
                    _import_if_safe(name)
                return result
        return Mishap(task.fold.number, error=f"{task.spec.name}: {ending(status)}")


def _gained(before: Collection[str]) -> dict[str, object]:
    """Return the packages that have gained modules since `before`, and any local such modules."""
    new = {name: module for name, module in list(sys.modules.items()) if name not in before}
    local = {name: module for name, module in new.items() if imports.local_module_files([module])}
    return dict.fromkeys(name.partition(".")[0] for name in new) | local


def _mark_modules() -> None:
    """Move this module to the end of `sys.modules`, so that all after it are new."""
    sys.modules[__name__] = sys.modules.pop(__name__)


def _since_the_mark() -> list[str]:
    """Name the new modules. A fork that looked at the older ones would copy their pages."""
    return list(takewhile(__name__.__ne__, reversed(sys.modules)))[::-1]


def _import_if_safe(name: str) -> None:
    if name.partition(".")[0] in _FORK_SAFE:
        with suppress(Exception):  # It may be an attribute; the fold reports real faults.
            import_module(name)


def _remember(task: FoldTask, dataset: Dataset, result: FoldResult) -> None:
    """Fill this process's caches with what a fork worked out, so that later forks inherit it."""
    assert isinstance(task.spec, ExternalSpec)
    importer = task.spec.importer
    environment("cpu", dataset.checksums, ())
    registered()
    if "sklearn" in sys.modules:
        _warm_up_scikit_learn()
    for file in importer.files.values():
        code_hash(file.source or b"")
    with importer.active():
        for package in result.imports.packages:
            imports.version_here(package)
    for name in result.imports.files:
        with suppress(OSError):
            input_checksum(Path(os.path.normpath(importer.folder / name)))


@cache
def _warm_up_scikit_learn() -> None:
    """Make its first fit, which searches every installed package for plugins."""
    import_module("sklearn.preprocessing").StandardScaler().fit([[0.0], [1.0]])


def _may_have_children() -> bool:
    """Ask the kernel, which is far quicker than listing every process. Orphans come to this one."""
    if sys.platform == "linux":
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return False
    return True


def die_with_parent() -> None:
    """Have this process killed when its parent dies, even if a model holds the GIL."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def end_descendants(pid: int | None = None) -> None:
    """Kill the descendants of this process, or of the process `pid`."""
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
