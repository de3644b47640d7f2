from regbench.core.cell import Settings, Shape
from regbench.models.checkpoints import TABICL_V2
from regbench.models.extras import TABICL
from regbench.models.spec import ModelSpec


def cost(shape: Shape, settings: Settings) -> float:
    """Estimate a fit's cost from the network's size. The real weights have never been timed."""
    rows = min(shape.rows, settings["max_rows"])
    return float(settings["members"] * rows * (rows + 2000) * 3e-7)


SPEC = ModelSpec(
    name="tabicl",
    title="TabICL",
    path="regbench.models.neural.pretrained:TabICL",
    summary="TabICL v2: a pre-trained transformer that predicts quantiles",
    cost=cost,
    form="frame",
    probabilistic=True,
    needs_trial=False,
    gpu=True,
    extra=TABICL,
    checkpoint=TABICL_V2,
    smoke={"members": [1], "max_rows": [200]},
)
