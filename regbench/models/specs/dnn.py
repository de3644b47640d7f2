from regbench.core.cell import Grid, Settings, Shape
from regbench.models.engine.cost import NETWORKS, epoch_seconds, expected_epochs
from regbench.models.ranges import LogUniform
from regbench.models.spec import TRAINER, ModelSpec, Rungs


def _lean(shape: Shape) -> Grid:
    return {"width": [128 if shape.rows <= 4_000 else 64], "layers": [3], "dropout": [0.1]}


def _operations(shape: Shape, width: int, layers: int) -> int:
    """Count a row's operations: the products, what each unit adds, and a share of a step's cost."""
    return width * (shape.columns + width * (layers - 1) + 1) + 15 * width * layers + 300


def _work(shape: Shape, settings: Settings) -> float:
    return _operations(shape, settings["width"], settings["layers"]) / _operations(shape, 64, 3)


SPEC = ModelSpec(
    name="dnn",
    title="DNN",
    plot_style=11,
    path="regbench.models.neural.dnn:DNN",
    summary="A ReLU network with dropout",
    cost=lambda shape, settings: expected_epochs(settings) * epoch_seconds(shape, settings),
    stands_on=TRAINER,
    gpu=True,
    sharing=NETWORKS,
    paper={"width": [32, 64, 128, 256], "layers": [2, 3, 4], "dropout": [0.1, 0.2, 0.3]},
    lean=_lean,
    reduction=(
        "One setting, with the paper's stopping rule: 3 layers of 128 units "
        "(64 above 4,000 rows) and dropout 0.1."
    ),
    smoke={"width": [64], "layers": [3], "dropout": [0.1], "epochs": [30]},
    rungs=Rungs(steps=(200, 600, 1800), usual=15_000, work=_work),
    # After the MLP's space in Gorishniy et al. (2021). docs/concepts/tuning.md has the changes.
    space={
        "layers": range(1, 9),
        "width": range(1, 513),
        "dropout": [0.0] * 5 + [0.1, 0.2, 0.3, 0.4, 0.5],
        "learning_rate": LogUniform(1e-5, 1e-2),
    },
)
