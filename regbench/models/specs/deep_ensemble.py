from regbench.core.cell import Settings, Shape
from regbench.models.engine.cost import NETWORKS, epoch_seconds
from regbench.models.spec import TRAINER, ModelSpec


def _cost(shape: Shape, settings: Settings) -> float:
    return float(settings["members"] * settings["epochs"] * epoch_seconds(shape, settings, 2))


SPEC = ModelSpec(
    name="deep-ensemble",
    title="Deep Ensembles",
    plot_style=3,
    path="regbench.models.probabilistic.deep_ensemble:DeepEnsemble",
    summary="Deep ensemble: five networks that each predict a mean and a variance",
    cost=_cost,
    revision=2,
    stands_on=TRAINER,
    probabilistic=True,
    gpu=True,
    sharing=NETWORKS,
    # 0.1 is the rate that its paper names for all its experiments, and is too high for some data.
    paper={"learning_rate": [0.003, 0.01, 0.1]},
    smoke={"learning_rate": [0.01], "epochs": [10]},
)
