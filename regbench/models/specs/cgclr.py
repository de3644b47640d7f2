from regbench.core.cell import Settings, Shape
from regbench.models.clusterwise.coverage import rule_count
from regbench.models.spec import TRAINER, ModelSpec


def _cost(shape: Shape, settings: Settings) -> float:
    width, q = settings["width"], shape.columns + 1
    weights = width * (2 * q + (settings["layers"] - 1) * width)
    routing = 2 * q * rule_count(settings["k"], shape.rows, shape.columns)
    epochs = min(settings["epochs"], 3 * settings["patience"])
    return float(1e-10 * epochs * shape.rows * (weights + routing))


SPEC = ModelSpec(
    name="cgclr",
    path="regbench.models.clusterwise.cgclr:CGCLR",
    summary="CG-CLR: a codebook of linear rules, routed by a proxy network",
    cost=_cost,
    stands_on=TRAINER,
    outputs=("codebook", "proxy"),
    gpu=True,
    smoke={"epochs": [30]},
)
