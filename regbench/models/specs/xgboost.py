from regbench.models.spec import ModelSpec
from regbench.models.trees import boosting_grid

SPEC = ModelSpec(
    name="xgboost",
    path="regbench.models.trees.xgboost:XGBoost",
    summary="Gradient-boosted trees (XGBoost)",
    cost=boosting_grid.cost,
    gpu=True,
    paper=boosting_grid.PAPER,
    lean=boosting_grid.lean,
    reduction=boosting_grid.REDUCTION,
    smoke=boosting_grid.SMOKE,
)
