from regbench.core.cell import Grid, Shape
from regbench.models.ranges import LogUniform, Uniform
from regbench.models.spec import ModelSpec


def lean(shape: Shape) -> Grid:
    large = shape.rows > 25_000 or shape.rows * shape.columns > 800_000
    return {"n_estimators": [50]} if large else {}


SPEC = ModelSpec(
    name="rf",
    title="Random forest",
    plot_style=16,
    path="regbench.models.trees.forest:RandomForest",
    summary="Random forest with scikit-learn's defaults",
    cost=lambda shape, settings: 6e-7 * shape.rows * shape.columns * settings["n_estimators"],
    lean=lean,
    reduction="50 trees instead of 100 above 25,000 rows, or above 800,000 rows × columns.",
    smoke={"n_estimators": [5], "max_depth": [8]},
    # After TabArena's space (Erickson et al. 2025). docs/concepts/tuning.md has the changes.
    space={
        "max_features": Uniform(0.4, 1.0),
        "min_samples_split": [2, 3, 4],
        "min_impurity_decrease": LogUniform(1e-5, 1e-3),
        "bootstrap": [False, True],
        "max_samples": Uniform(0.5, 1.0),
    },
)
