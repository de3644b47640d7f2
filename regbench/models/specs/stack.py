from dataclasses import replace

from regbench.core.cell import Settings, Shape
from regbench.models.spec import TRAINER
from regbench.models.specs import anchor_moe_crossfit, catboost, dnn, gp


def cost(shape: Shape, settings: Settings) -> float:
    members: float = settings["anchor_folds"] * (2 + 1e-3 * shape.rows)
    if settings["member_limit"]:
        members *= min(1, settings["member_limit"] / 500)
    return members + anchor_moe_crossfit.cost(shape, settings)


SPEC = replace(
    anchor_moe_crossfit.SPEC,
    name="stack",
    title="Stack",
    path="regbench.models.probabilistic.anchor_moe.stack:Stack",
    summary="An ensemble: the cross-fitted Anchor-MoE on a blend of five point models (ours)",
    cost=cost,
    stands_on={
        **TRAINER,
        **{each.SPEC.name: int(each.SPEC.revision) for each in (catboost, dnn, gp)},
        "blend": 2,
    },
    smoke={
        "anchor_stages": [40],
        "epochs": [10],
        "width": [32],
        "member_limit": [3],
        "anchor_folds": [2],
    },
)
