from dataclasses import replace

from regbench.models.ranges import LogUniform, Uniform
from regbench.models.spec import ModelSpec
from regbench.models.trees import boosting_grid

SPEC = ModelSpec(
    name="catboost",
    title="CatBoost",
    plot_style=13,
    path="regbench.models.trees.catboost:CatBoost",
    summary="Gradient-boosted symmetric trees (CatBoost)",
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
        "max_depth": range(4, 9),
        "subsample": Uniform(0.7, 1.0),
        "grow_policy": ["SymmetricTree", "Depthwise"],
        "l2_leaf_reg": LogUniform(1e-4, 5.0),
        "leaf_estimation_iterations": [1, 2, 3, 4, 6, 9, 14, 20],
    },
)
