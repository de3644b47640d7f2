from regbench.core.cell import Settings, Shape
from regbench.models.clusterwise.coverage import rule_count
from regbench.models.engine.cost import NETWORKS
from regbench.models.spec import TRAINER, ModelSpec

REFINED: Settings = {"starts": 3, "codebook_start": "em", "least_squares": True}
"""The settings for rules that will be read."""

_F_TEST_FITS = 6
"""A guess at how many rules the F-test tries."""


def _cost(shape: Shape, settings: Settings) -> float:
    k, fits = settings["k"], settings["starts"]
    if k == "f-test":
        k, fits = _F_TEST_FITS, fits * _F_TEST_FITS
    width, q = settings["width"], shape.columns + 1
    weights = width * (2 * q + (settings["layers"] - 1) * width)
    routing = 2 * q * rule_count(k, shape.rows, shape.columns)
    epochs = min(settings["epochs"], 3 * settings["patience"])
    return float(1e-10 * fits * epochs * shape.rows * (weights + routing))


SPEC = ModelSpec(
    name="cgclr",
    title="CG-CLR",
    plot_style=9,
    path="regbench.models.clusterwise.cgclr:CGCLR",
    summary="CG-CLR: a codebook of linear rules, routed by a proxy network",
    cost=_cost,
    stands_on=TRAINER,
    outputs=("codebook", "proxy"),
    gpu=True,
    sharing=NETWORKS,
    smoke={"epochs": [30]},
)
