from regbench.core.cell import Grid, Shape
from regbench.models.engine.cost import epoch_seconds, expected_epochs
from regbench.models.ranges import LogUniform
from regbench.models.spec import TRAINER, ModelSpec


def _lean(shape: Shape) -> Grid:
    return {"width": [128 if shape.rows <= 4_000 else 64], "layers": [3], "dropout": [0.1]}


SPEC = ModelSpec(
    name="dnn",
    path="regbench.models.neural.dnn:DNN",
    summary="A ReLU network with dropout",
    cost=lambda shape, settings: expected_epochs(settings) * epoch_seconds(shape, settings),
    stands_on=TRAINER,
    gpu=True,
    paper={"width": [32, 64, 128, 256], "layers": [2, 3, 4], "dropout": [0.1, 0.2, 0.3]},
    lean=_lean,
    reduction=(
        "One setting, with the paper's stopping rule: 3 layers of 128 units "
        "(64 above 4,000 rows) and dropout 0.1."
    ),
    smoke={"width": [64], "layers": [3], "dropout": [0.1], "epochs": [30]},
    # After the MLP's space in Gorishniy et al. (2021). docs/protocols.md lists the departures.
    space={
        "layers": range(1, 9),
        "width": range(1, 513),
        "dropout": [0.0] * 5 + [0.1, 0.2, 0.3, 0.4, 0.5],
        "learning_rate": LogUniform(1e-5, 1e-2),
    },
)
