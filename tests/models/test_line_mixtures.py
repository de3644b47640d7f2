import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import norm
from sklearn.linear_model import Ridge

from regbench.models.clusterwise.em_clr import EMCLR
from regbench.models.clusterwise.em_mlr import EMMLR, gradient_step
from regbench.models.clusterwise.lines import closest_line, fit_lines, hard_em, random_labels
from regbench.models.clusterwise.mlr import MLR
from regbench.models.linear import Linear
from regbench.models.scaling import with_bias

LINES = np.array([[-2, 1, -3], [3, 0.5, 4]])
SPREADS = np.array([0.05, 0.2])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def mixed(rng):
    """Rows on two lines, whose features overlap, and each row's line."""
    labels = 1 * (rng.random(600) < 0.4)
    X = rng.normal(size=(600, 2)) + labels[:, None]
    return X, rng.normal(np.vecdot(with_bias(X), LINES[labels]), SPREADS[labels]), labels


def test_each_label_gets_its_ridge_line_and_an_empty_one_keeps_its_own(rng):
    design, y = rng.normal(size=(30, 4)), rng.normal(size=30)
    labels = rng.permutation(np.repeat([0, 2], [28, 2]))
    previous = np.full((3, 4), 7.0)
    lines = fit_lines(design, y, labels, previous, ridge=0.1)
    for label in (0, 2):
        ridge = Ridge(0.1, fit_intercept=False).fit(design[labels == label], y[labels == label])
        np.testing.assert_allclose(lines[label], ridge.coef_)
    assert (lines[1] == 7).all()
    assert (previous == 7).all()


def test_the_closest_line_is_found_across_blocks(rng):
    design, y, lines = rng.normal(size=(300, 3)), rng.normal(size=300), rng.normal(size=(900, 3))
    expected = np.abs(y[:, None] - design @ lines.T).argmin(axis=1)
    np.testing.assert_array_equal(closest_line(design, y, lines), expected)


def test_hard_em_never_raises_the_min_loss_and_ends_at_a_fixed_point(mixed, rng):
    design, y, start = with_bias(mixed[0]), mixed[1], random_labels(600, 5, rng)
    fits = [hard_em(design, y, start, 5, rounds) for rounds in (*range(1, 10), 500)]
    losses = [np.mean((y - np.vecdot(design, lines[labels])) ** 2) for lines, labels in fits]
    assert (np.diff(losses) <= 0).all()  # It may reach its fixed point within nine rounds.
    assert losses[2] < losses[1] < losses[0]
    lines, labels = fits[-1]
    np.testing.assert_allclose(fit_lines(design, y, labels, lines), lines)


@pytest.mark.parametrize("model", [MLR(), EMMLR(beta=100.0), EMCLR()], ids=repr)
def test_two_mixed_lines_are_recovered(model, mixed):
    model.set_params(k=2, random_state=0).fit(*mixed[:2])
    found = np.column_stack([model.coef_, model.intercept_])
    np.testing.assert_allclose(found[found[:, 0].argsort()], LINES, atol=0.1)


@pytest.mark.parametrize("model", [MLR(), EMMLR(beta=100.0)], ids=repr)
def test_a_new_row_takes_the_best_line_of_its_nearest_training_row(model, mixed, rng):
    X, new = mixed[0] * [1, 1000], rng.normal(size=(50, 2)) * [1, 1000]
    model.set_params(k=3, random_state=0).fit(X, mixed[1])
    best = np.abs(mixed[1][:, None] - X @ model.coef_.T - model.intercept_).argmin(axis=1)
    nearest = cdist(new, X, "seuclidean", V=X.var(axis=0)).argmin(axis=1)
    np.testing.assert_array_equal(model.assign(new), best[nearest])


def test_an_em_mlr_step_goes_down_the_gradient_to_the_least_weighted_error(mixed, rng):
    design, y, lines = with_bias(mixed[0]), mixed[1], rng.normal(size=(100, 3))
    weights = softmax(-0.1 * (y - lines @ design.T) ** 2, axis=0)
    step = gradient_step(design, y, lines, beta=0.1)
    before, after = ((weights * (y - each @ design.T)) @ design for each in (lines, lines + step))
    lengths = np.linalg.norm(before, axis=1)
    np.testing.assert_allclose(np.vecdot(before, step), lengths * np.linalg.norm(step, axis=1))
    np.testing.assert_allclose(np.vecdot(before, after) / lengths**2, 0, atol=1e-9)


def test_em_mlr_is_least_squares_when_beta_is_small(mixed):
    X, y, _ = mixed
    merged = EMMLR(k=4, beta=0.05, random_state=0).fit(X, y)
    np.testing.assert_allclose(merged.coef_, Linear().fit(X, y).coef_.repeat(4, 0), atol=1e-3)


@pytest.mark.parametrize("k", [2, 6])
def test_em_clrs_likelihood_never_falls(mixed, k):
    model = EMCLR(k=k, rounds=60, tolerance=0.0, random_state=0).fit(*mixed[:2])
    gains = np.diff(model.log_likelihoods_)
    assert len(gains) > 5
    assert gains.min() > -1e-8


def test_em_clr_reaches_the_true_likelihood_and_routes_by_centroid(mixed):
    X, y, labels = mixed
    model = EMCLR(k=2, random_state=0).fit(X, y)
    density = norm.pdf(y[:, None], with_bias(X) @ LINES.T, SPREADS) @ [0.6, 0.4]
    assert 0 < model.log_likelihoods_[-1] - np.log(density * y.std()).mean() < 0.02
    centroids = [X[labels == label].mean(axis=0) for label in (0, 1)]
    nearest = cdist(X, centroids, "seuclidean", V=X.var(axis=0)).argmin(axis=1)
    assert np.mean((model.coef_[model.assign(X), 0] > 0) == nearest) > 0.99
