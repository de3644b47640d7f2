from regbench.core.cell import Grid, Settings, Shape
from regbench.models.spec import ModelSpec, Rungs, Sharing


def _cost(shape: Shape, settings: Settings) -> float:
    n, p = min(shape.rows, settings["max_rows"] or shape.rows), shape.columns
    iterations = min(settings["iterations"], 2000 if settings["rho"] < 0.1 else 7500)
    sweep = n * n * (6e-10 + 1.1e-10 * p)
    if settings["duals"] == "dense":
        return float(iterations * (3e-4 + sweep + n * p * (2e-8 + 3e-10 * p)))
    # The dense start and the early working sets, then the scans, each as so many dense sweeps.
    sweeps = min(iterations, 50 + iterations / 25)
    iteration = 1e-4 + n * (1e-7 + 3e-8 * p + 3.5e-10 * p * p)
    score = n * shape.rows / 3 * (3e-10 + 3e-11 * p)
    return float(sweeps * sweep + iterations * (iteration + score / settings["score_every"]))


def _gpu_bytes(shape: Shape, settings: Settings) -> float:
    """Estimate a fit's memory. A pair of rows takes nine bytes, and few of the fits are refits."""
    rows = min(shape.rows, settings["max_rows"] or shape.rows)
    return float(1e8 + 12 * rows**2)


def _lean(shape: Shape) -> Grid:
    if shape.rows <= 350:
        return {}
    if shape.rows <= 1000:
        return {"penalty": [0.1, 1.0, 10.0], "rho": [0.01]}
    grid: Grid
    if shape.columns <= 20:
        grid, cap = {"penalty": [1.0, 10.0], "rho": [0.001, 0.01], "iterations": [600]}, 3000
    else:  # Wide tables gain far more from rows than from settings or iterations.
        grid, cap = {"penalty": [1.0], "rho": [0.01], "iterations": [200]}, 4000
    return grid if shape.rows <= cap else {**grid, "max_rows": [cap], "score_every": [50]}


SPEC = ModelSpec(
    name="dc",
    title="DC",
    plot_style=25,
    path="regbench.models.clusterwise.dc.regressor:DCRegressor",
    summary="DC regression: the difference of two convex piecewise linear functions",
    cost=_cost,
    revision=2,
    gpu=True,
    sharing=Sharing(most=30, memory=_gpu_bytes, requires={"duals": "sparse"}),
    paper={"penalty": [0.01, 0.1, 1.0, 10.0, 100.0], "rho": [0.001, 0.01, 0.1]},
    lean=_lean,
    reduction=(
        "above 350 rows, three penalties at rho 0.01; above 1,000, four settings for 600 "
        "iterations on at most 3,000 rows (above 20 features, one for 200 on at most 4,000)"
    ),
    smoke={"penalty": [1.0], "rho": [0.01], "iterations": [100], "max_rows": [300]},
    rungs=Rungs(steps=(200, 600), usual=3800),
)
