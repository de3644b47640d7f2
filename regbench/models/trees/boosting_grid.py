"""The boosters' tuning grids and costs. The specs import this module, so it imports little."""

from regbench.core.cell import Grid, Settings, Shape
from regbench.models.spec import Rungs

PAPER: Grid = {
    "max_depth": [3, 4, 5, 6, 7],
    "learning_rate": [0.001, 0.01, 0.1],
    "subsample": [0.5, 0.75, 1.0],
}
"""The CG-CLR paper's Table 5, whose two panels are read as one grid for XGBoost and CatBoost."""

SMOKE: Grid = {"max_depth": [4], "learning_rate": [0.1], "subsample": [0.75], "n_estimators": [50]}

REDUCTION = (
    "By rows × columns: above 3,000, rate 0.1 only; above 40,000, also subsample 0.75 only; "
    "above 200,000, depths 5 and 7 only; above 800,000, depth 6 only."
)


def lean(shape: Shape) -> Grid:
    size = shape.rows * shape.columns
    grid: dict[str, list[float]] = {}
    if size > 3_000:
        grid["learning_rate"] = [0.1]
    if size > 40_000:
        grid["subsample"] = [0.75]
    if size > 200_000:
        grid["max_depth"] = [6] if size > 800_000 else [5, 7]
    return grid


def cost(shape: Shape, settings: Settings) -> float:
    """Rough CPU-seconds of an XGBoost or CatBoost fit."""
    shallow_tree = 3e-4 + 1.1e-8 * shape.rows * shape.columns
    return float(settings["n_estimators"] * shallow_tree * 1.38 ** (settings["max_depth"] - 3))


def _work(shape: Shape, settings: Settings) -> float:
    """Return a tree's work: a pass over the rows for each level, and one for the gradients."""
    return float((settings["max_depth"] or 9) + 1) / 6


RUNGS = Rungs(steps=(60, 200, 500), usual=1000, work=_work)
