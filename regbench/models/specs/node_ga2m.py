from regbench.core.cell import Grid, Settings, Shape
from regbench.models.spec import ModelSpec


def _cost(shape: Shape, settings: Settings) -> float:
    steps = min(settings["epochs"], settings["anneal_steps"] + 4 * settings["patience"])
    soft_steps = min(steps, settings["anneal_steps"])
    outputs = settings["layers"] * settings["trees"] * min(shape.rows, settings["batch_size"])
    return float(steps * (1e-3 + 6e-9 * outputs) + soft_steps * 2e-8 * outputs)


def _lean(shape: Shape) -> Grid:
    return {"batch_size": [512]} if shape.rows > 700 else {}


SPEC = ModelSpec(
    name="node-ga2m",
    title="Node-GA²M",
    plot_style=18,
    path="regbench.models.neural.node_ga2m.regressor:NodeGA2M",
    summary="Node-GA2M: an additive model with pairwise terms, of soft oblivious trees",
    cost=_cost,
    gpu=True,
    lean=_lean,
    reduction="above 700 rows, batches of 512 instead of 2,048",
    smoke={
        "trees": [25],
        "batch_size": [256],
        "epochs": [200],
        "anneal_steps": [50],
        "warmup_steps": [10],
        "snapshot_steps": [20],
    },
)
