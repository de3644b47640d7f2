"""S-IME and Dense MoE."""

import numpy as np
import pytest
from scipy import special
from sklearn.base import clone
from sklearn.linear_model import LinearRegression

from regbench.models.clusterwise.dense_moe import DenseMoE
from regbench.models.clusterwise.dense_moe_head import DenseMoEHead
from regbench.models.clusterwise.sime import SIME
from regbench.models.clusterwise.sime_diversity import add_diversity_gradient
from regbench.models.clusterwise.sime_head import SIMEHead
from regbench.models.engine.network import Network, weight_count
from regbench.models.engine.softmax import softmax


@pytest.fixture(scope="module")
def valley():
    """Two lines that meet, in units far from standard: rows to train on, and rows to check."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.uniform(900, 1100, 900), rng.normal(0, 0.01, 900)])
    y = np.abs(X[:, 0] - 1000) + 500 * X[:, 1] + rng.normal(40, 1, 900)
    return (X[:600], y[:600]), (X[600:], y[600:])


def gate_network(k, outputs, hidden=(13, 8), experts_mean=0.0):
    rng, widths = np.random.default_rng(k), (3, *hidden, outputs)
    weights = rng.normal(0, 0.3, weight_count(widths))
    return Network(widths, weights, rng.normal(experts_mean, 0.5, (k, 4)), dropout=0.2)


def same_noise(shape):
    return np.random.default_rng(0).standard_normal(shape, np.float32)


def test_softmax_equals_scipys_and_leaves_no_tiny_weights():
    logits = np.random.default_rng(0).normal(500, 1, (300, 45)) * np.geomspace(0.01, 100, 45)
    block = logits.astype(np.float32)
    expected = special.softmax(block.astype(float), axis=0)
    softmax(block)
    np.testing.assert_allclose(block, expected, rtol=1e-5, atol=1e-13)
    assert block[block > 0].min() > 1e-17


@pytest.mark.parametrize(("k", "hidden"), [(1, (13, 8)), (5, (13, 8)), (53, (13, 8)), (5, ())])
def test_dense_moe_steps_equal_autograd(assert_engines_agree, k, hidden):
    # One expert leaves the gate without a gradient, so only the penalty moves it.
    assert_engines_agree(gate_network(k, k, hidden), DenseMoEHead(), l2=0.01 * (k == 1))


@pytest.mark.parametrize(
    ("k", "terms"),
    [
        (5, {}),
        (5, {"utilisation": 10}),
        (5, {"accuracy": 2}),
        (5, {"diversity": 0.5}),
        (1, {"utilisation": 1, "diversity": 1, "accuracy": 1}),
        (101, {"utilisation": 10, "diversity": 0.1, "accuracy": 0.1}),
    ],
)
def test_sime_steps_equal_autograd(assert_engines_agree, k, terms):
    assert_engines_agree(gate_network(k, k + 1, experts_mean=0.5), SIMEHead(same_noise, **terms))


def test_sime_gate_steps_equal_autograd(assert_engines_agree):
    head = SIMEHead(frozen_experts=True)
    assert_engines_agree(gate_network(5, 6), head, optimiser="sgd")


@pytest.mark.parametrize(("second", "pushed"), [([1, 0.1, 0], True), ([-1, 0.1, 0], False)])
def test_diversity_acts_only_on_experts_that_are_alike(second, pushed):
    x, noise = same_noise((2, 3, 200))
    experts, gradient = np.array([[1, 0, 0], second], np.float32), np.zeros((2, 3), np.float32)
    add_diversity_gradient(experts, x, x + noise, 1.0, gradient)
    assert gradient.any() == pushed
    assert (gradient[1, 1] < 0 < gradient[0, 1]) == pushed


@pytest.mark.parametrize("engine", ["compiled", "torch"])
def test_sime_predicts_with_exactly_one_expert(valley, engine):
    train, (X, y) = valley
    model = SIME(k=2, epochs=30, learning_rate=0.03, engine=engine, random_state=0)
    model.set_params(gate_epochs=5)
    expert = model.fit(*train, X, y).assign(X)
    by_hand = (model.coef_[expert] * X).sum(axis=1) + model.intercept_[expert]
    np.testing.assert_allclose(model.predict(X), by_hand)
    error = np.mean((by_hand - y) ** 2) / train[1].var()
    assert error == pytest.approx(min(model.validation_errors_), rel=1e-3)


@pytest.mark.parametrize("engine", ["compiled", "torch"])
def test_sime_with_a_linear_gate_finds_both_lines(valley, engine):
    # The default gate of three layers misses them for about one seed in three.
    model = SIME(k=2, layers=0, epochs=150, learning_rate=0.03, engine=engine, random_state=0)
    model.set_params(gate_epochs=5).fit(*valley[0], *valley[1])
    np.testing.assert_allclose(np.sort(model.coef_[:, 0]), [-1, 1], atol=0.1)


def test_simes_second_step_moves_the_gate_and_not_the_experts(valley):
    first, both = (
        SIME(k=3, epochs=20, gate_epochs=epochs, validation_fraction=0, random_state=0)
        for epochs in (0, 20)
    )
    np.testing.assert_array_equal(first.fit(*valley[0]).coef_, both.fit(*valley[0]).coef_)
    assert (first.network_.weights != both.network_.weights).any()


def test_simes_refit_settings_stop_at_the_kept_epochs(valley):
    train, held = valley
    model = SIME(epochs=30, random_state=0).fit(*train, *held)
    again = clone(model).set_params(**model.refit_settings()).fit(*train)
    assert (again.best_epoch_, again.best_gate_epoch_) == (
        model.best_epoch_,
        model.best_gate_epoch_,
    )
    np.testing.assert_array_equal(again.coef_, model.coef_)


@pytest.mark.parametrize("engine", ["compiled", "torch"])
def test_dense_moe_predicts_the_soft_sum_and_beats_one_line(valley, engine):
    train, (X, y) = valley
    model = DenseMoE(k=3, epochs=100, learning_rate=0.01, engine=engine, random_state=0)
    gate = model.fit(*train, X, y).gate(X)
    by_hand = (gate * (X @ model.coef_.T + model.intercept_)).sum(axis=1)
    np.testing.assert_allclose(model.predict(X), by_hand)
    assert gate.max(axis=1).min() < 0.9
    error = np.mean((by_hand - y) ** 2)
    assert error / train[1].var() == pytest.approx(min(model.validation_errors_), rel=1e-3)
    assert error < np.var(LinearRegression().fit(*train).predict(X) - y) / 50
