"""Models' rules over a grid on the three-rule surface, and the maps drawn from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.colors import Normalize, PowerNorm
from matplotlib.figure import Figure

from regbench.core.arrays import Floats, Indices
from regbench.data import synthetic
from regbench.models.base import RuleRegressor
from regbench.models.clusterwise.cgclr import CGCLR
from regbench.models.scaling import with_bias
from regbench.report.figures.style import panels, styled


@dataclass(frozen=True, eq=False)
class Grid:
    """Evenly spaced points over the bounding box of the training points."""

    X: Floats
    side: int

    @cached_property
    def points(self) -> Floats:
        x1, x2 = np.meshgrid(*np.linspace(self.X.min(axis=0), self.X.max(axis=0), self.side).T)
        return np.column_stack([x1.ravel(), x2.ravel()])

    @cached_property
    def truth(self) -> "Map":
        labels = synthetic.true_rule(self.points)
        return Map("Truth", self, synthetic.RULES[labels], labels)

    def map(self, name: str, model: RuleRegressor) -> "Map":
        labels = model.assign(self.points)
        return Map(name, self, np.column_stack([model.coef_, model.intercept_])[labels], labels)

    def proxy_map(self, name: str, model: CGCLR) -> "Map":
        strips = map(model.proxy_rules, np.split(self.points, self.side))
        return Map(name, self, np.concatenate([np.column_stack(each) for each in strips]))


@dataclass(frozen=True, eq=False)
class Map:
    """The slopes and intercept that a model applies at each point."""

    name: str
    grid: Grid
    rules: Floats
    labels: Indices | None = None

    @property
    def values(self) -> Floats:
        return np.asarray(np.vecdot(with_bias(self.grid.points), self.rules))

    @property
    def errors(self) -> Floats:
        return np.abs(self.values - self.grid.truth.values)

    @property
    def coefficient_errors(self) -> Floats:
        return np.asarray(np.sqrt(np.square(self.rules - self.grid.truth.rules).mean(axis=1)))

    @property
    def rmse(self) -> float:
        return float(np.sqrt(np.square(self.errors).mean()))

    @property
    def median_errors(self) -> tuple[float, float]:
        """The median errors of the predictions and of the coefficients."""
        return float(np.median(self.errors)), float(np.median(self.coefficient_errors))


def predictions(maps: Sequence[Map]) -> Figure:
    truth = maps[0].grid.truth.values
    values, scale = [each.values for each in maps], Normalize(truth.min(), truth.max())
    return _draw(maps, values, scale, "y, with clusters outlined in white", outlined=True)


def prediction_errors(maps: Sequence[Map]) -> Figure:
    return _error_maps(maps, [each.errors for each in maps], "Absolute error in y")


def coefficient_errors(maps: Sequence[Map]) -> Figure:
    errors = [each.coefficient_errors for each in maps]
    return _error_maps(maps, errors, "RMS error of the coefficients")


def _error_maps(maps: Sequence[Map], errors: Sequence[Floats], label: str) -> Figure:
    """Draw the errors on a square-root scale, so that small ones show beside the large jumps."""
    return _draw(maps, errors, PowerNorm(0.5, 0, max(each.max() for each in errors)), label)


@styled()
def _draw(
    maps: Sequence[Map],
    fields: Sequence[Floats],
    scale: Normalize,
    label: str,
    outlined: bool = False,
) -> Figure:
    grid = maps[0].grid
    square = (grid.side, grid.side)
    (left, bottom), (right, top) = grid.points[0], grid.points[-1]
    place: dict[str, Any] = {"origin": "lower", "extent": (left, right, bottom, top)}
    figure, axes = panels([each.name for each in maps], across=2 if len(maps) == 4 else 3)
    for panel, each, field in zip(axes, maps, fields, strict=True):
        image = panel.imshow(field.reshape(square), norm=scale, aspect="auto", **place)
        panel.set(xlabel="x1", ylabel="x2")
        if outlined and each.labels is not None and len(rules := np.unique(each.labels)) > 1:
            for rule in rules:
                inside = (each.labels == rule).reshape(square)
                panel.contour(inside, [0.5], colors="white", linewidths=0.6, **place)
    figure.colorbar(image, ax=axes, label=label, aspect=35)
    return figure
