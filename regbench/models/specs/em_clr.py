from regbench.core.cell import Settings, Shape
from regbench.models.clusterwise.coverage import rule_count
from regbench.models.spec import ModelSpec


def _cost(shape: Shape, settings: Settings) -> float:
    k = rule_count(settings["k"], shape.rows, shape.columns)
    return float(settings["rounds"] * shape.rows * k * (2.5e-8 + 5e-11 * shape.columns**2))


SPEC = ModelSpec(
    name="em-clr",
    title="EM-CLR",
    plot_style=20,
    path="regbench.models.clusterwise.em_clr:EMCLR",
    summary="EM-CLR*: a Gaussian mixture of lines, routed by the nearest centroid",
    cost=_cost,
    revision=2,
    paper={"rounds": [1, 3, 10, 30, 200]},
    smoke={"k": [8], "rounds": [10]},
)
