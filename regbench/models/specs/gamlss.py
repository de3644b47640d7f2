from regbench.core.cell import Grid, Settings, Shape
from regbench.models.spec import ModelSpec


def cost(shape: Shape, settings: Settings) -> float:
    coefficients = shape.columns * (settings["intervals"] + 3)
    return float(settings["max_iter"] * shape.rows * coefficients * (8e-9 + 2.5e-11 * coefficients))


def lean(shape: Shape) -> Grid:
    size = shape.rows * shape.columns**2
    if size > 50e6:
        return {"mean_smoothing": [1e3], "spread_smoothing": [1e4]}
    return {"mean_smoothing": [1e2, 1e4], "spread_smoothing": [1e3, 1e5]} if size > 2.5e6 else {}


SPEC = ModelSpec(
    name="gamlss",
    title="GAMLSS",
    plot_style=7,
    path="regbench.models.probabilistic.gamlss:GAMLSS",
    summary="A Normal with additive P-splines for its mean and log spread",
    cost=cost,
    probabilistic=True,
    needs_trial=False,
    paper={"mean_smoothing": [1e1, 1e2, 1e3, 1e4, 1e5], "spread_smoothing": [1e2, 1e3, 1e4, 1e5]},
    lean=lean,
    reduction="By rows × columns²: 4 of the 20 smoothings above 2.5 million, one above 50 million.",
    smoke={"mean_smoothing": [1e2], "spread_smoothing": [1e4], "intervals": [5], "max_iter": [5]},
)
