from regbench.core.cell import Grid, Settings, Shape
from regbench.models.clusterwise.coverage import rule_count
from regbench.models.engine.cost import NETWORKS, epoch_seconds, expected_epochs, gate_seconds
from regbench.models.spec import TRAINER, ModelSpec, Rungs

_WEIGHTS = [0.1, 1.0, 10.0]
_ONE_SETTING: Grid = {"utilisation": [1.0], "diversity": [0.0], "accuracy": [1.0]}


def _cost(shape: Shape, settings: Settings) -> float:
    k = rule_count(settings["k"], shape.rows, shape.columns)
    epoch = epoch_seconds(shape, settings, k + 1) + 2 * gate_seconds(shape, k)
    return 1.5 * expected_epochs(settings) * epoch


SPEC = ModelSpec(
    name="sime",
    title="S-IME",
    plot_style=26,
    path="regbench.models.clusterwise.sime:SIME",
    summary="S-IME: linear experts, of which a deep gate picks one",
    cost=_cost,
    stands_on=TRAINER,
    gpu=True,
    sharing=NETWORKS,
    # The CG-CLR paper's Table 5, and a diversity of 0: in the code of S-IME's authors that loss
    # has no gradient on one target, so 0 is how it behaves at each of the paper's weights.
    paper={"utilisation": _WEIGHTS, "diversity": [0.0, *_WEIGHTS], "accuracy": _WEIGHTS},
    lean=_ONE_SETTING,
    reduction="One setting (utilisation 1, diversity 0, accuracy 1) and the paper's stopping rule.",
    smoke={**_ONE_SETTING, "epochs": [15]},
    rungs=Rungs(steps=(200, 600, 1800), usual=4500, validated=True),
)
