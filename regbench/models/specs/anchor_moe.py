from regbench.core.cell import Settings, Shape
from regbench.models.spec import ModelSpec


def boosting_cost(shape: Shape, settings: Settings) -> float:
    """Estimate the CPU-seconds of one fit of the default anchor."""
    splits: int = settings["anchor_stages"] * settings["anchor_depth"]
    return 4e-9 * splits * shape.rows * shape.columns


def epoch_cost(shape: Shape, settings: Settings) -> float:
    products: int = shape.rows * settings["active_experts"] * settings["width"] ** 2
    return 2e-3 + 1.5e-10 * products


SPEC = ModelSpec(
    name="anchor-moe",
    title="Anchor-MoE",
    plot_style=0,
    path="regbench.models.probabilistic.anchor_moe.estimators:AnchorMoE",
    summary="Anchor-MoE: mixture-density experts around a boosted anchor, as its authors ran it",
    cost=lambda shape, settings: (
        2 * boosting_cost(shape, settings) + 1.2 * settings["epochs"] * epoch_cost(shape, settings)
    ),
    wraps="anchor",
    outputs=("mixture", "anchor"),
    probabilistic=True,
    own_split=True,
    gpu=True,
    smoke={"anchor_stages": [40], "epochs": [10], "width": [32]},
)
