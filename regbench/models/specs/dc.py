from regbench.core.cell import Grid, Settings, Shape
from regbench.models.spec import ModelSpec


def _cost(shape: Shape, settings: Settings) -> float:
    n, p = min(shape.rows, settings["max_rows"] or shape.rows), shape.columns
    iteration = 3e-4 + n * n * (6e-10 + 1.1e-10 * p) + n * p * (2e-8 + 3e-10 * p)
    usual = 2000 if settings["rho"] < 0.1 else 7500
    return float(iteration * min(settings["iterations"], usual))


def _lean(shape: Shape) -> Grid:
    if shape.rows <= 350:
        return {}
    grid: Grid = {"penalty": [0.1, 1.0, 10.0], "rho": [0.01]}
    cap = 1500 if shape.columns <= 20 else 500
    return grid if shape.rows <= cap else {**grid, "max_rows": [cap], "score_every": [50]}


SPEC = ModelSpec(
    name="dc",
    path="regbench.models.clusterwise.dc.regressor:DCRegressor",
    summary="DC regression: the difference of two convex piecewise linear functions",
    cost=_cost,
    gpu=True,
    paper={"penalty": [0.01, 0.1, 1.0, 10.0, 100.0], "rho": [0.001, 0.01, 0.1]},
    lean=_lean,
    reduction=(
        "above 350 rows, three penalties at rho 0.01; on a sample of at most 1,500 rows "
        "(500 above 20 features), which is scored every 50 iterations"
    ),
    smoke={"penalty": [1.0], "rho": [0.01], "iterations": [100], "max_rows": [300]},
)
