from regbench.core.cell import Grid, Settings, Shape
from regbench.models.extras import PYTABKIT
from regbench.models.ranges import LogUniform, Uniform
from regbench.models.spec import ModelSpec

_USUAL_EPOCHS = 150


def cost(shape: Shape, settings: Settings) -> float:
    weights = (settings["layers"] or 3) * settings["width"] * (settings["width"] + 300)
    return float(
        min(settings["epochs"], _USUAL_EPOCHS) * shape.rows * settings["members"] * weights * 5e-11
    )


def lean(shape: Shape) -> Grid:
    return {"layers": [2], "width": [128], "bins": [48]}


SPEC = ModelSpec(
    name="tabm",
    title="TabM",
    path="regbench.models.neural.tabkit:TabM",
    summary="TabM: an ensemble of networks that share most of their weights",
    cost=cost,
    form="filled frame",
    refittable=False,
    gpu=True,
    extra=PYTABKIT,
    lean=lean,
    reduction="Two layers of 128 units on piecewise linear embeddings, instead of three of 512.",
    smoke={"epochs": [3], "width": [16], "members": [4]},
    # The main ranges of TabArena's space (Erickson et al. 2025).
    space={
        "architecture": ["tabm-mini"],
        "layers": [2, 3, 4, 5],
        "width": range(128, 1025, 16),
        "dropout": Uniform(0.0, 0.5),
        "bins": range(2, 129),
        "learning_rate": LogUniform(1e-4, 3e-3),
    },
)
