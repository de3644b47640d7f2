from regbench.core.cell import Settings, Shape
from regbench.models.checkpoints import TABPFN_V2
from regbench.models.extras import TABPFN
from regbench.models.spec import ModelSpec


def cost(shape: Shape, settings: Settings) -> float:
    """Estimate a fit's cost from the network's size. The real weights have never been timed."""
    rows = min(shape.rows, settings["max_rows"])
    return float(settings["members"] * rows * (rows + 2000) * 5e-8 * (shape.columns + 2))


SPEC = ModelSpec(
    name="tabpfn",
    title="TabPFN",
    path="regbench.models.neural.pretrained:TabPFN",
    summary="TabPFN v2: a pre-trained transformer that predicts a histogram",
    cost=cost,
    form="frame",
    revision=2,
    probabilistic=True,
    needs_trial=False,
    gpu=True,
    extra=TABPFN,
    checkpoint=TABPFN_V2,
    smoke={"members": [1], "max_rows": [200]},
)
