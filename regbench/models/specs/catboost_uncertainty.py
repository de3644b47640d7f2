from regbench.core.cell import Grid, Shape
from regbench.models.spec import ModelSpec
from regbench.models.trees import boosting_grid


def lean(shape: Shape) -> Grid:
    size = shape.rows * shape.columns
    if size > 40_000:
        return {"max_depth": [6], "learning_rate": [0.1]}
    return {"learning_rate": [0.01, 0.1]} if size > 8_000 else {}


SPEC = ModelSpec(
    name="catboost-uncertainty",
    path="regbench.models.trees.catboost_uncertainty:CatBoostUncertainty",
    summary="CatBoost that predicts a Normal's mean and variance (SGLB)",
    cost=lambda shape, settings: 1.5 * boosting_grid.cost(shape, settings),
    probabilistic=True,
    # Its authors' grid, in yandex-research/GBDT-uncertainty.
    paper={"max_depth": [3, 4, 5, 6], "learning_rate": [0.001, 0.01, 0.1]},
    lean=lean,
    reduction="By rows × columns: above 8,000, no rate of 0.001; above 40,000, depth 6 at 0.1.",
    smoke={"max_depth": [4], "learning_rate": [0.1], "n_estimators": [50]},
)
