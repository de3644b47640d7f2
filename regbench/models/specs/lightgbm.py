from math import log2

from regbench.core.cell import Grid, Settings, Shape
from regbench.models.ranges import LogUniform, Uniform
from regbench.models.spec import ModelSpec
from regbench.models.trees import boosting_grid


def paper(shape: Shape) -> Grid:
    """Return a grid of our own, since neither paper ran LightGBM.

    Its default of 20 rows a leaf is too coarse for a small table, so there it also tries 2.
    """
    grid: Grid = {"max_depth": [3, 5, 7], "learning_rate": [0.01, 0.1]}
    return {**grid, "min_samples_leaf": [20, 2]} if shape.rows < 2_000 else grid


def lean(shape: Shape) -> Grid:
    size = shape.rows * shape.columns
    if size > 800_000:
        return {"learning_rate": [0.1], "max_depth": [7]}
    return {"learning_rate": [0.1]} if size > 200_000 else {}


def cost(shape: Shape, settings: Settings) -> float:
    depth = settings["max_depth"] or log2(settings["max_leaves"] or shape.rows)
    return boosting_grid.cost(shape, {**settings, "max_depth": depth}) / 2


SPEC = ModelSpec(
    name="lightgbm",
    title="LightGBM",
    plot_style=15,
    path="regbench.models.trees.lightgbm:LightGBM",
    summary="Gradient-boosted trees (LightGBM)",
    cost=cost,
    form="frame",
    paper=paper,
    lean=lean,
    reduction="By rows × columns: above 200,000, rate 0.1 only; above 800,000, also depth 7 only.",
    smoke=boosting_grid.SMOKE,
    rungs=boosting_grid.RUNGS,
    # After TabArena's space (Erickson et al. 2025). docs/concepts/tuning.md lists the departures.
    space={
        "learning_rate": LogUniform(0.005, 0.1),
        "subsample": Uniform(0.7, 1.0),
        "min_samples_leaf": [1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64],
        "max_depth": [None],
        "max_leaves": [2, 3, 4, 6, 9, 14, 20, 29, 43, 63, 93, 136, 200],
        "feature_fraction": Uniform(0.4, 1.0),
        "extra_trees": [False, True],
        "lambda_l1": LogUniform(1e-5, 1.0),
        "lambda_l2": LogUniform(1e-5, 2.0),
    },
)
