"""Runs folds on a Dask cluster. Importing this needs the `cluster` extra.

Each thread of a Dask worker hands its folds to a `Worker` of its own. So a fold has one thread,
and a crash or a timeout fails that fold alone, exactly as on one machine.
"""

import logging
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import distributed

from regbench.core.digests import digest
from regbench.core.errors import UsageError
from regbench.core.notes import note
from regbench.core.records import FoldResult
from regbench.models.external.imports import package_changes
from regbench.models.specs import registered
from regbench.results.resolve import PROCEDURE
from regbench.runner.backends.local import Datasets, Finished
from regbench.runner.backends.worker import Worker
from regbench.runner.devices import check_device
from regbench.runner.task import FoldTask, Mishap

SECONDS_TO_CONNECT = 10


def run_on_cluster(
    tasks: Sequence[FoldTask], datasets: Datasets, address: str, timeout: float | None
) -> Finished:
    with _connected(address) as client:
        if not client.nthreads():
            note(f"The scheduler at {address} has no workers yet. Waiting for some.")
        try:
            client.register_plugin(_Dismissal(client.id), name=client.id)
            client.register_plugin(_Run(tasks, datasets, timeout, _edition()), name=client.id)
        except (ImportError, AttributeError) as error:
            raise UsageError(
                f"The cluster at {address} cannot load the run ({error}). Install this version of "
                "regbench for its scheduler and all its workers."
            ) from error
        futures = client.map(_run_fold, range(len(tasks)), run=client.id, pure=False)
        positions = {future: position for position, future in enumerate(futures)}
        for future in distributed.as_completed(futures, loop=client.loop):
            position = positions[future]
            try:
                result = future.result()
            except distributed.KilledWorker:
                task = tasks[position]
                cause = "every cluster worker that took it died; they may be short of memory"
                result = Mishap(task.fold.number, error=f"{task.spec.name}: {cause}")
            future.release()  # Or the fold would be run again when the worker holding it dies.
            for change in package_changes(result.imports.packages):
                raise UsageError(
                    f"A worker at {address} has another version of a package than this machine "
                    f"({change}), so its scores would be stale here. Install the same on both."
                )
            yield position, result


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (TypeError, RuntimeError) as error:
        if not address.startswith(("tls:", "wss:")):
            raise
        raise UsageError(
            f"{address} needs certificates. Name their files in Dask's settings under "
            "distributed.comm.tls: ca-file, client.cert and client.key."
        ) from error
    except (OSError, ValueError) as error:
        raise UsageError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and give the address that it prints: tcp://HOST:PORT."
        ) from error
    log = logging.getLogger("distributed.client")
    level = log.level
    log.setLevel(logging.CRITICAL)  # Its tracebacks say no more than the error below.
    try:
        yield client
    except (OSError, CancelledError) as error:
        raise UsageError(
            f"Lost the scheduler at {address}. Finished folds are stored, and the same command "
            "resumes."
        ) from error
    finally:
        client.close()
        log.setLevel(level)


def _edition() -> str:
    """Return a hash of all that this installation puts into fingerprints."""
    models = {
        name: (spec.revision, dict(spec.stands_on), spec.defaults)
        for name, spec in registered().items()
    }
    return digest([PROCEDURE, models])


def _run_fold(position: int, run: str) -> FoldResult:
    plugin: _Run = distributed.get_worker().plugins[run]
    try:
        return plugin.run_fold(position)
    except CancelledError:  # This Dask worker is shutting down, which is no fault of the fold's.
        raise distributed.Reschedule from None


@dataclass
class _Run(distributed.WorkerPlugin):  # type: ignore[misc]
    """A run's tasks and data. Dask sends a plugin once to each worker, late joiners included."""

    tasks: Sequence[FoldTask]
    datasets: Datasets
    timeout: float | None
    edition: str
    _workers: dict[int, Worker] = field(default_factory=dict)
    """The worker process of each thread."""
    _ended: bool = False

    def run_fold(self, position: int) -> FoldResult:
        if (thread := threading.get_ident()) not in self._workers:
            self._workers[thread] = Worker(gpu_share=1 / distributed.get_worker().state.nthreads)
        task, worker = self.tasks[position], self._workers[thread]
        if self._ended:
            raise CancelledError
        self._check(task)
        return worker.run(task, self.datasets[task.data], self.timeout)

    def teardown(self, worker: object) -> None:
        self._ended = True
        for each in list(self._workers.values()):
            each.cancel()

    def _check(self, task: FoldTask) -> None:
        """Refuse a task here if its scores would come from other code or another device."""
        try:
            if self.edition != _edition():
                raise UsageError("It has another version of regbench. Install the driver's.")
            check_device(str(task.runtime.get("device", "cpu")))
        except UsageError as error:
            address = distributed.get_worker().address
            raise UsageError(f"The worker at {address} cannot take this run. {error}") from None


@dataclass
class _Dismissal(distributed.SchedulerPlugin):  # type: ignore[misc]
    """Takes a run off the workers when its driver leaves, even if that was killed."""

    driver: str

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self.driver:
            scheduler.remove_plugin(client)
            if client in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, client)
