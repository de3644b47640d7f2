from regbench.core.cell import Grid, Shape
from regbench.models.spec import ModelSpec
from regbench.models.trees import boosting_grid


def lean(shape: Shape) -> Grid:
    size = shape.rows * shape.columns
    if size > 800_000:
        return {"learning_rate": [0.1], "max_depth": [7]}
    return {"learning_rate": [0.1]} if size > 200_000 else {}


SPEC = ModelSpec(
    name="lightgbm",
    path="regbench.models.trees.lightgbm:LightGBM",
    summary="Gradient-boosted trees (LightGBM)",
    cost=lambda shape, settings: boosting_grid.cost(shape, settings) / 2,
    # Neither paper ran LightGBM, so this grid is our own.
    paper={"max_depth": [3, 5, 7], "learning_rate": [0.01, 0.1]},
    lean=lean,
    reduction="By rows × columns: above 200,000, rate 0.1 only; above 800,000, also depth 7 only.",
    smoke=boosting_grid.SMOKE,
)
