"""One fold of one cell: all that a worker needs besides the dataset."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from regbench.core.cell import Settings
from regbench.core.dataset import Fold
from regbench.core.records import FoldResult
from regbench.models.spec import ModelSpec
from regbench.results.resolve import ResolvedCell


@dataclass(frozen=True)
class Mishap(FoldResult):
    """A failure that a retry may cure, such as a crash, a timeout or a lack of memory."""


@dataclass(frozen=True)
class FoldTask:
    resolved: ResolvedCell
    fold: Fold
    refits: bool
    seed: int
    runtime: Mapping[str, int | str]
    """The seed, the device and the thread count, for a model that has such settings."""
    warm_up: Settings | None = None
    """Settings for a first, untimed fit that loads the model's libraries and compiled code."""
    keep_predictions: bool = False
    planned_at: float = field(default_factory=time.time, compare=False)
    """When the task was planned. A younger file was written during the run."""

    @property
    def spec(self) -> ModelSpec:
        return self.resolved.spec

    @property
    def on_gpu(self) -> bool:
        return self.runtime.get("device", "cpu") != "cpu"

    @property
    def shares_gpu(self) -> bool:
        """Whether it goes to a worker together with the other folds of its cell."""
        if not self.on_gpu or self.spec.sharing is None:
            return False
        required, grid = self.spec.sharing.requires, self.resolved.grid
        return all(list(grid.get(name, [value])) == [value] for name, value in required.items())

    @property
    def data(self) -> tuple[str, str]:
        """The key of its data. It includes the protocol, which may take a column out."""
        return self.resolved.cell.dataset, self.resolved.cell.protocol
