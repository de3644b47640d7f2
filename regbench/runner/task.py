"""One fold of one cell: all that a worker needs besides the dataset."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

from regbench.core.cell import Grid, Settings
from regbench.core.choices import Protocol
from regbench.models.spec import ModelSpec


@dataclass(frozen=True)
class FoldTask:
    dataset: str
    protocol: Protocol
    fold: int
    seed: int
    spec: ModelSpec
    grid: Grid
    runtime: Mapping[str, int | str]
    """The seed, the device and the thread count, for a model that has such settings."""
    warm_up: Settings | None = None
    """Settings for a first, untimed fit that loads the model's libraries and compiled code."""


def candidates(grid: Grid) -> list[Settings]:
    """Every combination of a grid's values, in a fixed order."""
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
