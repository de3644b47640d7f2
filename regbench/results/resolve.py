"""What a cell means today: its canonical form, its grid and its fingerprint."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from regbench.core.cell import Cell, Fingerprint, Grid, Settings, Shape
from regbench.core.choices import Budget
from regbench.core.errors import UsageError
from regbench.core.records import CellResult
from regbench.models.registry import find_spec
from regbench.models.spec import ModelSpec
from regbench.models.specs import registered
from regbench.protocols import find_protocol
from regbench.results.encoding import has_another_encoding
from regbench.results.input_files import input_checksum
from regbench.results.older import scored_by_points
from regbench.searches import Search, Space, find_search
from regbench.searches.base import is_distribution

PROCEDURE = 1
"""The revision of the folds, seeds, search and scores. Raising it makes every result stale."""

OWN_SPLIT_ROWS = 1
"""The revision of the rows that a model with its own split gets where nothing is refitted."""


@dataclass(frozen=True)
class ResolvedCell:
    """A cell as it is stored, with all that decides its numbers."""

    cell: Cell
    spec: ModelSpec
    shape: Shape
    fingerprint: Fingerprint
    search: Search = field(compare=False)

    @property
    def grid(self) -> Grid:
        """The model's grid at the cell's budget, under the cell's own grid and pinned settings."""
        return self.fingerprint.grid

    @property
    def parts(self) -> list[ModelSpec]:
        """The built-in models that a fit may use: this one, and those that it wraps."""
        return [registered()[name] for name in self.fingerprint.revisions if name in registered()]

    def candidates(self, seed: int) -> list[Settings]:
        """List the settings that a fold with this seed tries. A user's model is imported."""
        declared, wide = self.spec.declared()
        grids = [{**grid, **self.grid} for grid in declared]
        given = {**self.cell.grid, **{name: [pin] for name, pin in self.cell.settings.items()}}
        spaces = [{**self.grid, **space, **given} for space in wide] or grids
        fixed = {name: values[0] for name, values in self.grid.items() if len(values) == 1}
        if self.cell.budget == "smoke":
            grids = [{**_first_values(declared[0]), **self.grid}]
        return self.search.candidates(Space(grids, spaces, {**fixed, **self.cell.settings}), seed)

    def changes(self, stored: CellResult) -> list[str]:
        """Say why a stored result of this cell is stale; empty if it is not."""
        earlier, name = stored.fingerprint, self.spec.name
        if earlier.revisions.get(name) in self.spec.same_code:
            revisions = {**earlier.revisions, name: str(self.spec.revision)}
            earlier = replace(earlier, revisions=revisions)
        changes = earlier.changes(self.fingerprint)
        for imports in {repr(fold.imports): fold.imports for fold in stored.done}.values():
            changes += self.spec.changes(imports, stored.origin, input_checksum)
        if has_another_encoding(stored):
            changes.append("the encoding of categories and gaps changed")
        if self.spec.is_external and scored_by_points(stored):
            changes.append("the model's own distribution is now scored")
        return list(dict.fromkeys(changes))


def resolve(
    cell: Cell,
    identity: str,
    shape: Shape,
    spec: ModelSpec | None = None,
    splits: Mapping[str, str] | None = None,
) -> ResolvedCell:
    """Return a cell's canonical form, so that requests for the same fits share a result.

    A `lean` budget that reduces nothing becomes `paper`, a pin that changes nothing is dropped,
    and a search with nothing to try is the grid's. `splits` is the protocol's `revisions`.
    """
    spec = spec or find_spec(cell.model)
    search = find_search(cell.search).for_model(spec, shape)
    defaults = _as_stored(spec.defaults)
    pins = {
        name: _like(defaults.get(name), value) for name, value in _as_stored(cell.settings).items()
    }
    searched = {
        name: [_like(defaults.get(name), value) for value in values]
        for name, values in _as_stored(cell.grid).items()
        if name not in pins
    }
    beyond = search.beyond_the_grid(spec)

    def tried(grid: Grid, name: str) -> list[Any] | None:
        """The values that a setting takes under a grid; None if nothing is known of it."""
        if name in grid:
            return list(grid[name])
        return [defaults[name]] if name in defaults and name not in beyond else None

    def whole_grid(budget: Budget) -> Grid:
        grid = {**_as_stored(search.grid(spec, budget, shape)), **searched}
        grid.update({name: [value] for name, value in pins.items()})
        return {name: grid[name] for name in sorted(grid) if grid[name] != tried({}, name)}

    budget = cell.budget
    if budget == "lean" and whole_grid("lean") == whole_grid("paper"):
        budget = "paper"
    grid, own = whole_grid(budget), _as_stored(search.grid(spec, budget, shape))
    tunable = (
        spec.is_external or set(beyond) - set(pins) or any(len(each) > 1 for each in grid.values())
    )
    if search.name != Cell.search and not tunable:
        return resolve(replace(cell, search=Cell.search), identity, shape, spec, splits)
    canonical = replace(
        cell,
        model=spec.name,
        budget=budget,
        search=search.name,
        settings={name: pins[name] for name in sorted(pins) if [pins[name]] != tried(own, name)},
        grid={
            name: searched[name] for name in sorted(searched) if searched[name] != tried(own, name)
        },
    )
    revisions = {"procedure": str(PROCEDURE), **dict(_revisions(spec, grid))}
    revisions |= {**search.revisions(spec), **(splits or {})}
    if spec.own_split and not find_protocol(cell.protocol).refits:
        revisions["its share of the rows"] = str(OWN_SPLIT_ROWS)
    return ResolvedCell(
        canonical, spec, shape, Fingerprint(identity, revisions, defaults, grid), search
    )


def _first_values(grid: Mapping[str, Any]) -> dict[str, Any]:
    return {name: each if is_distribution(each) else each[:1] for name, each in grid.items()}


def _revisions(spec: ModelSpec, grid: Grid) -> Iterator[tuple[str, str]]:
    yield spec.name, str(spec.revision)
    yield from ((part, str(revision)) for part, revision in spec.stands_on.items())
    if spec.wraps:
        for name in grid.get(spec.wraps, [spec.defaults[spec.wraps]]):
            if isinstance(name, str) and name in registered() and name != spec.name:
                yield from _revisions(registered()[name], {})


def _like(default: Any, value: Any) -> Any:
    """Turn an integer into a float if the setting's default is a float."""
    return float(value) if type(default) is float and type(value) is int else value


def _as_stored(settings: Settings) -> dict[str, Any]:
    """Settings as they come back from a result file: tuples are lists there."""
    try:
        return dict(json.loads(json.dumps(settings, allow_nan=False, default=lambda v: v.tolist())))
    except (AttributeError, TypeError, ValueError):
        raise UsageError(
            f"Settings must be finite numbers, text, true, false, null or lists, not {settings}."
        ) from None
