import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import norm

from regbench.models.probabilistic.gamlss import GAMLSS


def rows(count, seed):
    """Features, targets, and their true means and spreads."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, size=(count, 3))
    mean = 3 * np.sin(3 * X[:, 0]) + X[:, 1] ** 2
    std = 0.5 * np.exp(np.cos(3 * X[:, 2]))
    return X, rng.normal(mean, std), mean, std


def test_it_finds_a_curved_mean_and_a_spread_that_varies():
    (X, y, _, _), (X_new, _, mean, std) = rows(16_000, seed=0), rows(300, seed=1)
    predicted = GAMLSS(spread_smoothing=100.0).fit(X, y).predict_distribution(X_new)
    assert np.sqrt(np.mean((predicted.mean - mean) ** 2)) < 0.1
    np.testing.assert_allclose(predicted.std, std, rtol=0.25)


def test_linear_features_get_the_maximum_likelihood_fit():
    rng = np.random.default_rng(0)
    X = rng.integers(4, size=(500, 2)).astype(float)
    y = rng.normal(2 * X[:, 0], np.exp(0.5 * X[:, 1]))
    design = np.column_stack([np.ones(500), X])

    def normals(coef):
        return design @ coef[:3], np.exp(design @ coef[3:])

    best = minimize(lambda coef: -norm.logpdf(y, *normals(coef)).mean(), np.zeros(6)).x
    ours = GAMLSS(tol=1e-9).fit(X, y).predict(X, return_std=True)
    np.testing.assert_allclose(ours, normals(best), atol=2e-3)


def test_heavy_smoothing_leaves_straight_lines():
    X, y, _, _ = rows(500, seed=0)
    line = np.linspace([-0.9] * 3, [0.9] * 3, 10)
    mean, std = GAMLSS(mean_smoothing=1e10, spread_smoothing=1e10).fit(X, y).predict(line, True)
    np.testing.assert_allclose(np.diff([mean, np.log(std)], n=2), 0, atol=1e-4)


def test_an_outlier_cannot_make_a_cycle_lower_the_likelihood():
    rng = np.random.default_rng(0)
    X, y = np.arange(400.0)[:, None] // 396, rng.normal(size=400)
    y[-1] = 1000  # A full scoring step would overshoot this group's spread by far.
    fits = (GAMLSS(max_iter=cycles).fit(X, y) for cycles in range(1, 8))
    likelihoods = [fit.predict_distribution(X).logpdf(y).sum() for fit in fits]
    assert likelihoods[0] > norm.logpdf(y, y.mean(), y.std()).sum()
    assert (np.diff(likelihoods) > 0).all()


def test_it_is_flat_beyond_the_training_range():
    X, y, _, _ = rows(200, seed=0)
    edge, beyond = GAMLSS().fit(X, y).predict([X.max(axis=0), [50.0] * 3])
    assert beyond == pytest.approx(edge)
