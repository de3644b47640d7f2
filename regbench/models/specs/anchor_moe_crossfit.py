from dataclasses import replace

from regbench.core.cell import Settings, Shape
from regbench.models.specs import anchor_moe

_TYPICAL_EPOCHS = 100


def cost(shape: Shape, settings: Settings) -> float:
    anchors: float = settings["anchor_folds"] * anchor_moe.boosting_cost(shape, settings)
    epochs: int = min(settings["epochs"], _TYPICAL_EPOCHS)
    return anchors + epochs * anchor_moe.epoch_cost(shape, settings)


# The revision carries over too, since the two share their network and their anchor.
SPEC = replace(
    anchor_moe.SPEC,
    name="anchor-moe-crossfit",
    title="Cross-fitted Anchor-MoE",
    plot_style=5,
    path="regbench.models.probabilistic.anchor_moe.estimators:CrossFitAnchorMoE",
    summary="Anchor-MoE trained on out-of-fold anchors (not the paper's method)",
    cost=cost,
)
