from regbench.models.extras import QUANTILE_FOREST
from regbench.models.ranges import Uniform
from regbench.models.spec import ModelSpec

SPEC = ModelSpec(
    name="quantile-forest",
    title="Quantile forest",
    path="regbench.models.trees.quantile_forest:QuantileForest",
    summary="Quantile regression forest",
    cost=lambda shape, settings: 8e-7 * shape.rows * shape.columns * settings["n_estimators"],
    revision=2,
    probabilistic=True,
    needs_trial=False,
    extra=QUANTILE_FOREST,
    smoke={"n_estimators": [5]},
    # The part of the forest's space that this model shares.
    space={"max_features": Uniform(0.4, 1.0), "min_samples_split": [2, 3, 4]},
)
