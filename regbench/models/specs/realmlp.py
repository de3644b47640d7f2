from regbench.core.cell import Settings, Shape
from regbench.models.extras import PYTABKIT
from regbench.models.ranges import LogUniform, Uniform
from regbench.models.spec import ModelSpec


def cost(shape: Shape, settings: Settings) -> float:
    per_row = 6e-6 + 3e-7 * shape.columns + 9e-11 * settings["layers"] * settings["width"] ** 2
    per_row *= 2.2 if settings["engine"] == "library" else 1
    return float(settings["epochs"] * shape.rows * per_row)


SPEC = ModelSpec(
    name="realmlp",
    title="RealMLP",
    path="regbench.models.neural.tabkit:RealMLP",
    summary="RealMLP-TD: a network with defaults tuned over many tables",
    cost=cost,
    revision=3,
    form="filled frame",
    refittable=False,
    gpu=True,
    extra=PYTABKIT,
    smoke={"epochs": [4], "width": [32]},
    # The main ranges of TabArena's space (Erickson et al. 2025).
    space={
        "layers": [2, 3, 4],
        "width": [256, 384, 512],
        "dropout": Uniform(0.0, 0.5),
        "learning_rate": LogUniform(0.02, 0.3),
        "weight_decay": LogUniform(0.001, 0.05),
        "embedding_scale": LogUniform(0.01, 50.0),
    },
)
