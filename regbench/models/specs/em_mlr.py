from regbench.core.cell import Settings, Shape
from regbench.models.clusterwise.coverage import rule_count
from regbench.models.spec import ModelSpec


def _cost(shape: Shape, settings: Settings) -> float:
    k = rule_count(settings["k"], shape.rows, shape.columns)
    return float(settings["rounds"] * shape.rows * k * (2e-8 + 4e-10 * shape.columns))


SPEC = ModelSpec(
    name="em-mlr",
    title="EM-MLR",
    plot_style=24,
    path="regbench.models.clusterwise.em_mlr:EMMLR",
    summary="EM-MLR*: lines by gradient EM, routed by the nearest training row",
    cost=_cost,
    revision=2,
    paper={"beta": [0.1, 0.5, 1.0, 3.0]},
    smoke={"beta": [1.0], "k": [8], "rounds": [10]},
)
