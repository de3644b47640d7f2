from regbench.core.cell import Settings, Shape
from regbench.models.clusterwise.coverage import rule_count
from regbench.models.engine.cost import NETWORKS, epoch_seconds, expected_epochs, gate_seconds
from regbench.models.spec import TRAINER, ModelSpec


def _cost(shape: Shape, settings: Settings) -> float:
    k = rule_count(settings["k"], shape.rows, shape.columns)
    return expected_epochs(settings) * (epoch_seconds(shape, settings, k) + gate_seconds(shape, k))


SPEC = ModelSpec(
    name="dense-moe",
    title="Dense MoE",
    plot_style=19,
    path="regbench.models.clusterwise.dense_moe:DenseMoE",
    summary="Linear experts, averaged by a softmax gate",
    cost=_cost,
    stands_on=TRAINER,
    gpu=True,
    sharing=NETWORKS,
    smoke={"epochs": [20]},
)
