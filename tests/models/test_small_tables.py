"""Baselines are not handicapped by regbench's settings."""

import numpy as np

from regbench.core.cell import Shape
from regbench.models import QuantileForest
from regbench.models.specs import registered


def test_lightgbm_may_have_small_leaves_on_a_small_table():
    assert min(registered()["lightgbm"].grid("lean", Shape(221, 6))["min_samples_leaf"]) < 5


def test_every_tree_of_the_quantile_forest_has_the_same_weight():
    """The weighted targets' mean is then the mean of the trees' own predictions."""
    generator = np.random.default_rng(0)
    X = generator.normal(size=(300, 3))
    y = np.round(X[:, 0] + generator.normal(size=300))  # Ties give leaves of very unlike sizes.
    model = QuantileForest(n_estimators=20, random_state=0).fit(X[:250], y[:250])
    features = model.scaler_.features(X[250:])
    trees = np.mean([tree.predict(features) for tree in model.forest_.estimators_], axis=0)
    np.testing.assert_allclose(model.predict(X[250:]), model.scaler_.original(trees), atol=1e-6)
