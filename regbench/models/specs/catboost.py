from regbench.models.spec import ModelSpec
from regbench.models.trees import boosting_grid

SPEC = ModelSpec(
    name="catboost",
    path="regbench.models.trees.catboost:CatBoost",
    summary="Gradient-boosted symmetric trees (CatBoost)",
    cost=boosting_grid.cost,
    gpu=True,
    paper=boosting_grid.PAPER,
    lean=boosting_grid.lean,
    reduction=boosting_grid.REDUCTION,
    smoke=boosting_grid.SMOKE,
)
