"""The loop over epochs and batches. It stays in Python, where Ctrl-C is answered."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any, Protocol

import numpy as np
import scipy.linalg.cython_blas  # noqa: F401  (numba's BLAS must be loaded before it can be limited)
from threadpoolctl import ThreadpoolController

from regbench.core.arrays import Floats, Indices
from regbench.core.errors import ModelError
from regbench.models import pruning
from regbench.models.base import Rows
from regbench.models.engine.compiled import CompiledEngine
from regbench.models.engine.network import Head, Network, Schedule
from regbench.models.settings import EngineName

_THREADS = ThreadpoolController()


class Engine(Protocol):
    """A network in training."""

    def place(self, order: Indices) -> Any:
        """An epoch's order of the training rows, in the memory where `step` reads it."""

    def step(self, rows: Any) -> None:
        """One update, on a slice of that order. It does not wait for a GPU to finish."""

    def validation_error(self) -> float:
        """The head's error summed over the validation rows, without dropout."""

    def network(self) -> Network:
        """A copy of the network as it stands."""

    def gradient(self) -> Floats:
        """The last step's gradient: the weights', then the head's."""


@dataclass(frozen=True, eq=False)
class Trained:
    """The network of the best epoch, or of the last one if there were no validation rows."""

    network: Network
    epoch: int
    errors: list[float]
    """The mean validation error after each epoch."""


def train_network(
    network: Network,
    head: Head,
    train: Rows,
    validation: Rows | None,
    schedule: Schedule,
    rng: np.random.Generator,
    engine: EngineName = "compiled",
    device: str = "cpu",
    watch: Callable[[int, Network], None] | None = None,
) -> Trained:
    """Train on standardised rows.

    `watch` is shown the network after every epoch. On a GPU that needs the PyTorch engine, which
    also stands in where there is no Triton.
    """
    job = (network, head, train, validation, schedule, int(rng.integers(2**32)))
    held = 0 if validation is None else len(validation.y)
    if engine == "compiled" and device == "cpu":
        return run_epochs(CompiledEngine(*job), len(train.y), held, schedule, rng, watch)

    from regbench.models.cuda import runs_kernels

    if engine == "compiled" and runs_kernels(device) and not watch:
        from regbench.models.engine.gpu import training
        from regbench.models.engine.gpu.fit import Fit

        training.train(fit := Fit(*job, device))
        return _unless_diverged(Trained(fit.best_network(), fit.best_epoch, fit.errors))

    from regbench.models.engine.pytorch import TorchEngine

    return run_epochs(TorchEngine(*job, device), len(train.y), held, schedule, rng, watch)


def run_epochs(
    engine: Engine,
    rows: int,
    validation_rows: int,
    schedule: Schedule,
    rng: np.random.Generator,
    watch: Callable[[int, Network], None] | None = None,
) -> Trained:
    """Train on reshuffled batches, short last one included, until patience or epochs run out."""
    best, best_epoch, least = engine.network(), 0, inf
    errors: list[float] = []
    # Products this small are slower on several threads, and their sums would depend on the count.
    with _THREADS.limit(limits=1, user_api="blas"):
        for epoch in range(1, schedule.epochs + 1):
            order = engine.place(rng.permutation(rows))
            for start in range(0, rows, schedule.batch_size):
                engine.step(order[start : start + schedule.batch_size])
            if watch:
                watch(epoch, engine.network())
            if validation_rows:
                errors.append(engine.validation_error() / validation_rows)
                if errors[-1] < least:
                    best, best_epoch, least = engine.network(), epoch, errors[-1]
                if epoch - best_epoch > schedule.patience or not pruning.report(errors[-1]):
                    break
    if not validation_rows:
        best, best_epoch = engine.network(), schedule.epochs
    return _unless_diverged(Trained(best, best_epoch, errors))


def _unless_diverged(trained: Trained) -> Trained:
    if trained.epoch == 0 or not np.isfinite(trained.network.weights).all():
        raise ModelError("training diverged; try a lower learning_rate")
    return trained
