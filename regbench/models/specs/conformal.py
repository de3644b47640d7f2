from regbench.models.extras import CREPES
from regbench.models.spec import ModelSpec
from regbench.models.trees import boosting_grid

SPEC = ModelSpec(
    name="conformal",
    title="Conformal",
    path="regbench.models.probabilistic.conformal:Conformal",
    summary="A conformal predictive system around a point model, by default CatBoost",
    cost=lambda shape, settings: boosting_grid.cost(
        shape, {"n_estimators": settings["model_limit"] or 1000, "max_depth": 6}
    ),
    wraps="model",
    probabilistic=True,
    refittable=False,
    extra=CREPES,
    smoke={"model_limit": [20]},
)
