from math import prod

from regbench.core.cell import Settings, Shape
from regbench.models.extras import CREPES
from regbench.models.spec import ModelSpec
from regbench.models.trees import boosting_grid


def _cost(shape: Shape, settings: Settings) -> float:
    """Estimate the cost of CatBoost's search and of its refit."""
    grid = {**boosting_grid.PAPER, **boosting_grid.lean(shape)} if settings["tuned"] else {}
    trees = {"n_estimators": settings["model_limit"] or 1000, "max_depth": 5}
    return (prod(map(len, grid.values())) + 1) * boosting_grid.cost(shape, trees)


SPEC = ModelSpec(
    name="conformal",
    title="Conformal",
    path="regbench.models.probabilistic.conformal:Conformal",
    summary="A conformal predictive system around a point model, by default CatBoost",
    cost=_cost,
    revision=2,
    wraps="model",
    searches_if="tuned",
    probabilistic=True,
    refittable=False,
    extra=CREPES,
    smoke={"tuned": [False], "model_limit": [20]},
)
