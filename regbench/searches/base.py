"""What every search answers. The planner, the cost estimate and the worker all ask it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Protocol, Self, TypeVar

from regbench.core.cell import Grid, Settings, Shape
from regbench.core.choices import Budget
from regbench.core.errors import UsageError
from regbench.models.spec import ModelSpec

Choices = Mapping[str, Any]
"""For each setting, a list of values or a distribution, which has the method `rvs`."""


@dataclass(frozen=True)
class Space:
    """What may be tried for one cell. Pinned settings are in every part, with one value."""

    grids: Sequence[Choices]
    """Alternatives, as scikit-learn's searches take them."""
    wide: Sequence[Choices]
    """For a search that draws its settings: the model's own space, or else its grids."""
    fixed: Settings
    """What holds for the model's defaults too."""


class Attempt(Protocol):
    @property
    def loss(self) -> float:
        """On the validation rows."""


_Attempt = TypeVar("_Attempt", bound=Attempt)


class Search(ABC):
    name: str
    """As it is typed and stored."""
    caption: str = ""
    """How models were tuned, where a table must say so."""

    @classmethod
    def parse(cls, argument: str) -> Self:
        """From what follows the colon in its name."""
        if argument:
            raise UsageError(f"The search {cls.name} takes nothing after a colon.")
        return cls()

    def for_model(self, spec: ModelSpec, shape: Shape) -> "Search":
        """What it comes to for this model, which may be another search."""
        return self

    @abstractmethod
    def candidates(self, space: Space, seed: int) -> list[Settings]:
        """The settings to try on the fold with this seed. A fold of any seed has as many."""

    def choose(
        self, candidates: Sequence[Settings], attempt: Callable[[Settings], _Attempt]
    ) -> _Attempt:
        """The first with the least loss. Only the best fit so far is held in memory."""
        return min(map(attempt, candidates), key=lambda each: each.loss)

    def cost(self, seconds: Sequence[float]) -> float:
        """Of `choose`, given what a whole fit of each candidate would take."""
        return sum(seconds)

    def grid(self, spec: ModelSpec, budget: Budget, shape: Shape) -> Grid:
        """The values that the model's settings take, apart from those in `beyond_the_grid`."""
        return spec.grid(budget, shape)

    def beyond_the_grid(self, spec: ModelSpec) -> Collection[str]:
        """The settings that it varies although the model's grid need not."""
        return ()

    def revisions(self, spec: ModelSpec) -> Mapping[str, str]:
        """What decides its candidates, besides its name and the grid."""
        return {}


def combinations(grid: Grid) -> list[Settings]:
    """Every combination of a grid's values, in a fixed order."""
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def is_distribution(values: object) -> bool:
    return hasattr(values, "rvs")
