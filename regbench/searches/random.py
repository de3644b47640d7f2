"""The same number of trials for every model: its defaults, then seeded draws from its space."""

import re
from collections.abc import Collection, Mapping
from math import prod
from typing import Any, Self

import numpy as np

from regbench.core.cell import Grid, Settings, Shape
from regbench.core.choices import Budget
from regbench.core.digests import digest
from regbench.core.errors import UsageError
from regbench.models.spec import ModelSpec
from regbench.searches.base import Search, Space, is_distribution

MAX_TRIALS = 10_000


class RandomSearch(Search):
    caption = "Tuned by random search, with the defaults as the first trial"

    def __init__(self, trials: int) -> None:
        self.name, self.trials = f"random:{trials}", trials

    @classmethod
    def parse(cls, argument: str) -> Self:
        if not (re.fullmatch("[0-9]{1,9}", argument) and 1 <= int(argument) <= MAX_TRIALS):
            raise UsageError(f"Write random:N, with N trials from 1 to {MAX_TRIALS:,}.")
        return cls(int(argument))

    def candidates(self, space: Space, seed: int) -> list[Settings]:
        """List the defaults, then the draws. A space of lists alone may run out of draws."""
        from sklearn.model_selection import ParameterSampler

        draws = self.trials - 1
        if not any(is_distribution(values) for part in space.wide for values in part.values()):
            draws = min(draws, sum(prod(map(len, part.values())) for part in space.wide))
        sampler = ParameterSampler([dict(part) for part in space.wide], draws, random_state=seed)
        drawn = [{name: _plain(value) for name, value in each.items()} for each in sampler]
        return [space.fixed, *(each for each in drawn if each.keys() != space.fixed.keys())]

    def grid(self, spec: ModelSpec, budget: Budget, shape: Shape) -> Grid:
        """Return the grid. The trials are the budget, so `lean` only shortens each fit."""
        searched = {n: values for n, values in spec.grid("paper", shape).items() if len(values) > 1}
        grid = {**spec.grid(budget, shape), **searched}
        grid = {name: values for name, values in grid.items() if name not in spec.space}
        if budget == "smoke":
            short = spec.smoke(shape) if callable(spec.smoke) else spec.smoke
            grid |= {n: list(v) for n, v in short.items() if n not in {*searched, *spec.space}}
        return grid

    def beyond_the_grid(self, spec: ModelSpec) -> Collection[str]:
        return spec.space.keys()

    def revisions(self, spec: ModelSpec) -> Mapping[str, str]:
        return {"the search space": digest(repr(spec.space))} if spec.space else {}


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


KIND = RandomSearch
