"""What a cell means today: its canonical form, its grid and its fingerprint."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from regbench.core.cell import Cell, Fingerprint, Grid, Settings, Shape
from regbench.core.choices import Budget
from regbench.core.errors import UsageError
from regbench.models.registry import find_spec, registered
from regbench.models.spec import ModelSpec

PROCEDURE = 1
"""The revision of the folds, seeds, search and scores. Raising it makes every result stale."""


@dataclass(frozen=True)
class Resolved:
    """A cell as it is stored, with all that decides its numbers."""

    cell: Cell
    spec: ModelSpec
    shape: Shape
    fingerprint: Fingerprint

    @property
    def grid(self) -> Grid:
        """The model's grid at the cell's budget, under the cell's own grid and pinned settings."""
        return self.fingerprint.grid


def resolve(cell: Cell, identity: str, shape: Shape, spec: ModelSpec | None = None) -> Resolved:
    """Requests that would fit the same models resolve to the same cell.

    A `lean` budget that reduces nothing becomes `paper`, and a pin that changes nothing is dropped.
    """
    spec = spec or find_spec(cell.model)
    defaults = _as_stored(spec.defaults)
    pins = {
        name: _like(defaults.get(name), value) for name, value in _as_stored(cell.settings).items()
    }
    searched = {
        name: [_like(defaults.get(name), value) for value in values]
        for name, values in _as_stored(cell.grid).items()
        if name not in pins
    }

    def tried(grid: Grid, name: str) -> list[Any] | None:
        """The values that a setting takes under a grid; None if nothing is known of it."""
        return list(grid[name]) if name in grid else [defaults[name]] if name in defaults else None

    def whole_grid(budget: Budget) -> Grid:
        grid = {**_as_stored(spec.grid(budget, shape)), **searched}
        grid.update({name: [value] for name, value in pins.items()})
        return {name: grid[name] for name in sorted(grid) if grid[name] != tried({}, name)}

    budget = cell.budget
    if budget == "lean" and whole_grid("lean") == whole_grid("paper"):
        budget = "paper"
    own = _as_stored(spec.grid(budget, shape))
    canonical = replace(
        cell,
        model=spec.name,
        budget=budget,
        settings={name: pins[name] for name in sorted(pins) if [pins[name]] != tried(own, name)},
        grid={
            name: searched[name] for name in sorted(searched) if searched[name] != tried(own, name)
        },
    )
    grid = whole_grid(budget)
    revisions = {"procedure": str(PROCEDURE), **dict(_revisions(spec, grid))}
    return Resolved(canonical, spec, shape, Fingerprint(identity, revisions, defaults, grid))


def _revisions(spec: ModelSpec, grid: Grid) -> Iterator[tuple[str, str]]:
    yield spec.name, str(spec.revision)
    yield from ((part, str(revision)) for part, revision in spec.stands_on.items())
    if spec.wraps:
        for name in grid.get(spec.wraps, [spec.defaults[spec.wraps]]):
            if isinstance(name, str) and name in registered() and name != spec.name:
                yield from _revisions(registered()[name], {})


def _like(default: Any, value: Any) -> Any:
    """`2` is `2.0` where the default is a float."""
    return float(value) if type(default) is float and type(value) is int else value


def _as_stored(settings: Settings) -> dict[str, Any]:
    """Settings as they come back from a result file: tuples are lists there."""
    try:
        return dict(json.loads(json.dumps(settings, allow_nan=False, default=lambda v: v.tolist())))
    except (AttributeError, TypeError, ValueError):
        raise UsageError(
            f"Settings must be finite numbers, text, true, false, null or lists, not {settings}."
        ) from None
