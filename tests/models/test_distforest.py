import numpy as np
import pytest

from regbench.models.probabilistic.distforest import DistForest
from regbench.models.probabilistic.distforest_tree import grow


def statistic(g, y):
    """The score test's quadratic form, from its definition."""
    r = (y - y.mean()) / y.std()
    scores = np.column_stack([r, r**2 - 1])
    T, n = g @ scores, len(y)
    inverse = np.linalg.pinv(scores.T @ scores / n, rcond=1e-9)
    return T @ inverse @ T * (n - 1) / (n * np.sum((g - g.mean()) ** 2))


def plain_leaves(X, y, rows, found):
    """The rows of each leaf of a tree that tries every feature.

    Of equally good cuts, which a target of two values has, it takes one that parts no `found` leaf.
    """

    def merit(cut):
        parts_a_leaf = np.isin(found[rows[cut]], found[rows[~cut]]).any()
        return round(statistic(1.0 * cut, y[rows]), 9), not parts_a_leaf

    if len(rows) >= 20 and np.ptp(y[rows]) > 0:
        features = [x for x in X[rows].T if np.ptp(x) > 0]
        for x in sorted(features, key=lambda x: -statistic(x, y[rows])):
            cuts = [x <= t for t in np.unique(x) if 7 <= np.sum(x <= t) <= len(x) - 7]
            if cuts:
                cut = max(cuts, key=merit)
                return plain_leaves(X, y, rows[cut], found) + plain_leaves(X, y, rows[~cut], found)
    return [rows]


@pytest.mark.parametrize("target", ["skewed", "two values"])
def test_the_tree_follows_the_definition(target):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(250, 5))
    X[:, 1], X[:, 2], X[:, 3] = X[:, 1].round(), X[:, 2] > 1.5, 0
    y = X[:, 0] + 3 * X[:, 2] + np.exp(X[:, 1] / 2) * rng.exponential(size=250)
    y = y if target == "skewed" else 1.0 * (y > 1.5)
    tree = grow(X.T.copy(), y, tried=5, min_split=20, min_leaf=7, rng=rng)
    leaves = tree.leaves(X)
    expected = plain_leaves(X, y, np.arange(250), leaves)
    assert len(expected) > 8
    for rows in expected:
        leaf = leaves[rows[0]]
        np.testing.assert_array_equal(np.flatnonzero(leaves == leaf), rows)
        assert (tree.mean[leaf], tree.variance[leaf]) == pytest.approx(
            (y[rows].mean(), y[rows].var())
        )


def test_a_node_draws_every_feature_equally_often():
    rng = np.random.default_rng(0)
    columns, y = rng.normal(size=(4, 20)), rng.normal(size=20)
    roots = [grow(columns, y, 1, 20, 7, rng).feature[0] for _ in range(1000)]
    np.testing.assert_allclose(np.bincount(roots), 250, atol=50)


def test_a_prediction_is_the_normal_fitted_with_the_leaves_weights():
    rng = np.random.default_rng(0)
    X, y, new = rng.normal(size=(150, 4)), rng.exponential(size=150), rng.normal(size=(20, 4))
    forest = DistForest(n_estimators=10, subsample=1.0, random_state=0).fit(X, y)
    weights = np.zeros((20, 150))
    for tree in forest.trees_:
        ours, theirs = (tree.leaves(forest.scaler_.features(each)) for each in (new, X))
        together = ours[:, None] == theirs
        weights += together / together.sum(axis=1, keepdims=True) / 10
    mean = weights @ y
    std = np.sqrt(np.sum(weights * (y - mean[:, None]) ** 2, axis=1))
    np.testing.assert_allclose(forest.predict(new, return_std=True), (mean, std))


def test_it_finds_a_spread_that_varies_under_a_constant_mean():
    rng = np.random.default_rng(0)
    X, new = rng.uniform(-1, 1, size=(2, 4000, 6))
    y = rng.normal(0, np.where(X[:, 3] > 0, 5, 1))
    forest = DistForest(n_estimators=30, random_state=0).fit(X, y)
    std = forest.predict_distribution(new).std
    assert np.median(std[new[:, 3] < 0]) == pytest.approx(1, rel=0.25)
    assert np.median(std[new[:, 3] > 0]) == pytest.approx(5, rel=0.25)
