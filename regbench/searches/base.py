"""The base class of the searches, which the planner, the cost estimate and the worker all use."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Protocol, Self, TypeVar

from regbench.core.cell import Grid, Settings, Shape
from regbench.core.choices import Budget
from regbench.core.errors import UsageError
from regbench.models import together
from regbench.models.spec import ModelSpec

Choices = Mapping[str, Any]
"""A list of values for each setting, or a distribution that has the method `rvs`."""


@dataclass(frozen=True)
class Space:
    """The settings that may be tried for one cell. Every field includes the pinned settings."""

    grids: Sequence[Choices]
    """The alternative grids, in the form that scikit-learn's searches take."""
    wide: Sequence[Choices]
    """The space that a random search draws from: the model's own, or else its grids."""
    fixed: Settings
    """The settings that hold in every trial, including the trial of the model's defaults."""


class Attempt(Protocol):
    @property
    def loss(self) -> float:
        """The loss on the validation rows."""


_Attempt = TypeVar("_Attempt", bound=Attempt)


class Search(ABC):
    name: str
    """The search's name, as users type it and results store it."""
    caption: str = ""
    """How models were tuned, where a table must say so."""

    @classmethod
    def parse(cls, argument: str) -> Self:
        """Build the search from the text after the colon in its name."""
        if argument:
            raise UsageError(f"The search {cls.name} takes nothing after a colon.")
        return cls()

    def for_model(self, spec: ModelSpec, shape: Shape) -> "Search":
        """Return the search to use for this model, which may be of another kind."""
        return self

    @abstractmethod
    def candidates(self, space: Space, seed: int) -> list[Settings]:
        """List the settings to try on the fold with this seed. Their number never varies."""

    def choose(
        self, candidates: Sequence[Settings], attempt: Callable[[Settings], _Attempt]
    ) -> _Attempt:
        """Return the first attempt with the least loss, keeping only the best fit in memory."""
        return min(together.each(attempt, candidates), key=lambda each: each.loss)

    def cost(self, seconds: Sequence[float]) -> float:
        """Estimate the time of `choose`, from that of a whole fit of each candidate."""
        return sum(seconds)

    def grid(self, spec: ModelSpec, budget: Budget, shape: Shape) -> Grid:
        """The values that the model's settings take, apart from those in `beyond_the_grid`."""
        return spec.grid(budget, shape)

    def beyond_the_grid(self, spec: ModelSpec) -> Collection[str]:
        """The settings that it varies although the model's grid need not."""
        return ()

    def revisions(self, spec: ModelSpec) -> Mapping[str, str]:
        """Return the revisions of whatever decides the candidates, besides name and grid."""
        return {}


def combinations(grid: Grid) -> list[Settings]:
    """Every combination of a grid's values, in a fixed order."""
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def is_distribution(values: object) -> bool:
    return hasattr(values, "rvs")
