from regbench.core.cell import Grid, Shape
from regbench.models.spec import ModelSpec
from regbench.models.trees import boosting_grid


def lean(shape: Shape) -> Grid:
    large = shape.rows * shape.columns > 40_000
    return {"max_depth": [6], "learning_rate": [0.01, 0.1]} if large else {}


SPEC = ModelSpec(
    name="catboost-uncertainty",
    title="CatBoost with uncertainty",
    path="regbench.models.trees.catboost_uncertainty:CatBoostUncertainty",
    summary="CatBoost that predicts a Normal's mean and variance (SGLB)",
    cost=lambda shape, settings: 1.5 * boosting_grid.cost(shape, settings),
    form="frame",
    revision=2,
    probabilistic=True,
    # Its authors' grid, in yandex-research/GBDT-uncertainty.
    paper={"max_depth": [3, 4, 5, 6], "learning_rate": [0.001, 0.01, 0.1]},
    lean=lean,
    reduction="Above 40,000 rows × columns, depth 6 and no rate of 0.001.",
    smoke={"max_depth": [4], "learning_rate": [0.1], "n_estimators": [50]},
)
