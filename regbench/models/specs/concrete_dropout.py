from regbench.core.cell import Grid, Settings, Shape
from regbench.models.engine.cost import epoch_seconds, expected_epochs
from regbench.models.spec import TRAINER, ModelSpec


def _cost(shape: Shape, settings: Settings) -> float:
    """Estimate a fit's cost. The masks and the validation passes about triple an epoch's."""
    return 3 * expected_epochs(settings) * epoch_seconds(shape, settings)


def _lean(shape: Shape) -> Grid:
    if shape.rows <= 2_000:
        return {}
    return {"batch_size": [128], "epochs": [max(100, 8_000_000 // shape.rows)]}


SPEC = ModelSpec(
    name="concrete-dropout",
    title="Concrete Dropout",
    plot_style=6,
    path="regbench.models.probabilistic.concrete_dropout:ConcreteDropout",
    summary="Concrete dropout: MC dropout that learns its rates and its noise",
    cost=_cost,
    revision=2,
    stands_on=TRAINER,
    probabilistic=True,
    gpu=True,
    lean=_lean,
    reduction=(
        "Above 2,000 rows, batches of 128, and a limit of 8 million / rows epochs, or 100 if more."
    ),
    smoke={"batch_size": [64], "epochs": [10], "passes": [20]},
)
