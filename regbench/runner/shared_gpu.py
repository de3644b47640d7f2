"""Runs several folds of one cell at once, in one process, so that their fits share a GPU."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import psutil

from regbench.core.dataset import Dataset
from regbench.core.records import FoldResult
from regbench.models import together
from regbench.runner.fold import run_fold
from regbench.runner.task import FoldTask

_USABLE_MEMORY = 0.7


def run_together(
    tasks: Sequence[FoldTask],
    dataset: Dataset,
    gpu_share: float,
    deliver: Callable[[int, FoldResult], None],
) -> None:
    """Deliver each task's position and result as soon as it is there."""
    first, clock = tasks[0], _SharedClock()
    fits_at_once = _fits_at_once(first, gpu_share)
    fits_per_fold = max(len(first.resolved.candidates(first.seed)), first.resolved.cell.bag - 1)

    def run(position: int) -> None:
        clock.start(position)
        result = run_fold(tasks[position], dataset)
        seconds, cpu_seconds = clock.stop(position)
        if not result.error:
            trials = tuple(replace(each, cpu_seconds=None) for each in result.trials)
            result = replace(result, fit_seconds=seconds, cpu_seconds=cpu_seconds, trials=trials)
        deliver(position, result)

    together.run(run, range(len(tasks)), max(1, fits_at_once // fits_per_fold), fits_at_once)


def _fits_at_once(task: FoldTask, gpu_share: float) -> int:
    """Return how many fits there is room for, both here and on the GPU."""
    import torch

    sharing, shape, device = task.spec.sharing, task.resolved.shape, str(task.runtime["device"])
    assert sharing is not None
    candidates = ({**task.spec.defaults, **each} for each in task.resolved.candidates(task.seed))
    largest = max(sharing.memory(shape, settings) for settings in candidates)
    # A fit keeps about three copies of its training and validation rows.
    room = [psutil.virtual_memory().available / (32 * shape.rows * (shape.columns + 1))]
    if device != "cpu":
        room.append(torch.cuda.get_device_properties(device).total_memory / largest)
    return max(1, min(sharing.most, int(_USABLE_MEMORY * gpu_share * min(room))))


class _SharedClock:
    """Divides each moment evenly among the folds under way, so that their times add up."""

    def __init__(self) -> None:
        self._shares: dict[int, tuple[float, float]] = {}
        self._last = time.perf_counter(), time.process_time()

    def start(self, fold: int) -> None:
        self._settle()
        self._shares[fold] = 0.0, 0.0

    def stop(self, fold: int) -> tuple[float, float]:
        """Return the fold's share of the time by the clock, and of the CPU time."""
        self._settle()
        seconds, cpu_seconds = self._shares.pop(fold)
        return round(seconds, 4), round(cpu_seconds, 4)

    def _settle(self) -> None:
        now = time.perf_counter(), time.process_time()
        for fold, (seconds, cpu_seconds) in self._shares.items():
            self._shares[fold] = (
                seconds + (now[0] - self._last[0]) / len(self._shares),
                cpu_seconds + (now[1] - self._last[1]) / len(self._shares),
            )
        self._last = now
