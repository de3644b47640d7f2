from regbench.models.spec import ModelSpec

SPEC = ModelSpec(
    name="distforest",
    title="DistForest",
    plot_style=8,
    path="regbench.models.probabilistic.distforest:DistForest",
    summary="Distributional forest: trees that split on a Normal's scores",
    cost=lambda shape, settings: (
        2.5e-7 * settings["n_estimators"] * shape.rows * shape.columns**0.5
    ),
    probabilistic=True,
    needs_trial=False,
    smoke={"n_estimators": [20]},
)
