from regbench.core.cell import Grid, Settings, Shape
from regbench.models.spec import ModelSpec


def cost(shape: Shape, settings: Settings) -> float:
    steps = min(settings["max_iter"], 25)
    if shape.rows <= settings["max_exact_rows"]:
        return float(steps * 9e-11 * shape.rows**3)
    return float(steps * 3e-10 * shape.rows * settings["inducing_points"] ** 2)


def lean(shape: Shape) -> Grid:
    if shape.rows <= 2_000:
        return {}
    return {"inducing_points": [500 if shape.rows <= 10_000 else 250]}


SPEC = ModelSpec(
    name="gp",
    title="Gaussian process",
    plot_style=2,
    path="regbench.models.probabilistic.gp:GaussianProcess",
    summary="Gaussian process; exact up to 2,000 rows, with inducing points above",
    cost=cost,
    probabilistic=True,
    needs_trial=False,
    gpu=True,
    lean=lean,
    reduction="500 inducing points instead of 1,000 above 2,000 rows, and 250 above 10,000.",
    smoke={"max_exact_rows": [500], "inducing_points": [50], "max_iter": [5]},
)
