from regbench.models.engine.cost import NETWORKS, epoch_seconds
from regbench.models.spec import TRAINER, ModelSpec

SPEC = ModelSpec(
    name="mc-dropout",
    title="MC dropout",
    plot_style=4,
    path="regbench.models.probabilistic.mc_dropout:MCDropout",
    summary="MC dropout: a mixture of a network's passes with dropout left on",
    cost=lambda shape, settings: settings["epochs"] * epoch_seconds(shape, settings),
    stands_on=TRAINER,
    probabilistic=True,
    gpu=True,
    sharing=NETWORKS,
    paper={"dropout": [0.005, 0.01, 0.05, 0.1]},
    lean=lambda shape: {"dropout": [0.005, 0.05]} if shape.rows > 20_000 else {},
    reduction="Above 20,000 rows, dropout 0.005 and 0.05 only.",
    smoke={"dropout": [0.05], "epochs": [20], "passes": [20]},
)
