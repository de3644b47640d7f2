from regbench.core.cell import Settings, Shape
from regbench.models.spec import ModelSpec


def cost(shape: Shape, settings: Settings) -> float:
    stage = 4e-4 + 5e-8 * shape.rows * shape.columns
    return float(settings["n_estimators"] * stage * (20 if settings["engine"] == "library" else 1))


SPEC = ModelSpec(
    name="ngboost",
    title="NGBoost",
    plot_style=1,
    path="regbench.models.probabilistic.ngboost:NGBoost",
    summary="Natural gradient boosting of a Normal",
    cost=cost,
    probabilistic=True,
    smoke={"n_estimators": [30], "learning_rate": [0.1]},
)
