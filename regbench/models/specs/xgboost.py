from dataclasses import replace

from regbench.models.ranges import LogUniform, Uniform
from regbench.models.spec import ModelSpec
from regbench.models.trees import boosting_grid

SPEC = ModelSpec(
    name="xgboost",
    title="XGBoost",
    plot_style=14,
    path="regbench.models.trees.xgboost:XGBoost",
    summary="Gradient-boosted trees (XGBoost)",
    cost=boosting_grid.cost,
    form="frame",
    gpu=True,
    paper=boosting_grid.PAPER,
    lean=boosting_grid.lean,
    reduction=boosting_grid.REDUCTION,
    smoke=boosting_grid.SMOKE,
    rungs=replace(boosting_grid.RUNGS, validated=True),
    # After TabArena's space (Erickson et al. 2025). docs/concepts/tuning.md has the changes.
    space={
        "learning_rate": LogUniform(0.005, 0.1),
        "max_depth": range(4, 11),
        "subsample": Uniform(0.6, 1.0),
        "colsample_bylevel": Uniform(0.6, 1.0),
        "colsample_bynode": Uniform(0.6, 1.0),
        "min_child_weight": LogUniform(0.001, 5.0),
        "reg_alpha": LogUniform(1e-4, 5.0),
        "reg_lambda": LogUniform(1e-4, 5.0),
    },
)
