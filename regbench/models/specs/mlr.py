from regbench.core.cell import Settings, Shape
from regbench.models.clusterwise.coverage import rule_count
from regbench.models.spec import ModelSpec


def _cost(shape: Shape, settings: Settings) -> float:
    k = rule_count(settings["k"], shape.rows, shape.columns)
    return float(settings["rounds"] * shape.rows * (1e-9 * k + 1e-8 * shape.columns))


SPEC = ModelSpec(
    name="mlr",
    title="MLR",
    plot_style=22,
    path="regbench.models.clusterwise.mlr:MLR",
    summary="MLR*: lines by alternating minimisation, routed by the nearest training row",
    cost=_cost,
    revision=2,
    paper={"ridge": [1e-6, 1e-3, 0.1, 1.0, 10.0, 100.0, 1000.0]},
    smoke={"ridge": [1e-6], "rounds": [5]},
)
