"""The fast path, held to the plain form that benchmarks/anchor_moe.py times it against."""

import copy
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from sklearn.ensemble import GradientBoostingRegressor

from regbench.models.probabilistic.anchor_moe.boosting import Boosting
from regbench.models.probabilistic.anchor_moe.estimators import AnchorMoE
from regbench.models.probabilistic.anchor_moe.network import MixtureNetwork, ScaledRows
from regbench.models.probabilistic.anchor_moe.training import train_for
from regbench.models.probabilistic.anchor_moe.weights import flatten

TRAINED = 40


@pytest.fixture(scope="module")
def plain():
    script = Path(__file__).parents[2] / "benchmarks" / "anchor_moe.py"
    return SimpleNamespace(**runpy.run_path(str(script)))


def problem(outliers, **settings):
    """A float64 network, a batch whose last rows are for validation, and their anchor."""
    architecture = AnchorMoE(width=12, **settings).architecture(columns=3)
    generator = torch.Generator().manual_seed(0)
    X = torch.randn(55, architecture.inputs, generator=generator, dtype=torch.float64)
    X[::9] *= outliers
    anchor, y = torch.randn(2, 55, generator=generator, dtype=torch.float64)
    batch = ScaledRows(X, y if architecture.coupling == "free" else y - anchor, TRAINED)
    return MixtureNetwork(architecture, seed=0).double(), batch, (X, anchor, y)


@pytest.mark.parametrize("entropy_weight", [1e-3, -2e-4])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"coupling": "anchor"},
        {"coupling": "free"},
        {"anchor": "none"},
        {"router": False},
        {"layer_norm": True, "latent_dim": 4},
        {"components": 1},
        {"experts": 1, "active_experts": 1},
        {"experts": 3, "active_experts": 3},
        {"experts": 60, "active_experts": 1},
    ],
    ids=str,
)
def test_loss_and_gradients_are_those_of_dense_autograd(plain, settings, entropy_weight):
    # Some rows lie far enough out to meet the window's floor and both bounds on the spread.
    network, batch, rows = problem(outliers=8, **settings)
    weights, _ = flatten(network)
    weights += 0.1 * torch.randn(len(weights), generator=torch.Generator().manual_seed(1))
    network.gate.window.log_scales[0, :2, 0] = torch.tensor([-3.0, 2.0])
    dense = plain.PlainNetwork(copy.deepcopy(network))
    dense.zero_grad()

    losses = network.backpropagate(batch, entropy_weight)
    expected = dense.train().loss(*(each[:TRAINED] for each in rows), entropy_weight)
    expected.backward()
    validation = dense.eval().loss(*(each[TRAINED:] for each in rows))

    assert losses == pytest.approx((expected.item(), validation.item()), rel=1e-10)
    for (name, ours), theirs in zip(network.named_parameters(), dense.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad, rtol=1e-7, atol=1e-9, msg=name)


def test_training_follows_pytorchs_adamw_past_the_entropy_switch_and_the_cooling(plain):
    network, batch, rows = problem(outliers=1, experts=3)
    dense = plain.PlainNetwork(copy.deepcopy(network))
    train_for(network, batch, learning_rate=1e-3, epochs=230)
    list(dense.steps([each[:TRAINED] for each in rows], 230))

    assert network.temperature == dense.temperature == 1
    for ours, theirs in zip(network.parameters(), dense.parameters(), strict=True):
        torch.testing.assert_close(ours.data, theirs.data, rtol=0, atol=1e-6)


def test_whole_recipe_predicts_what_the_plain_form_does(plain):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(450, 2)).astype(np.float32).astype(float)
    y = 50 + 10 * np.sin(2 * X[:, 0]) + 5 * X[:, 1] + 12 * rng.normal(size=450)
    # Stumps on this many rows have no tied splits, which the two would break differently.
    model = AnchorMoE(width=16, epochs=60, anchor_stages=400, anchor_depth=1, random_state=3)
    rows = X[:400], y[:400], X[400:]

    expected_point, expected = plain.plain_recipe(model, *rows)
    point, density = plain.fast_recipe(model, *rows)

    assert 1 < model.refit_settings()["anchor_stages"] < 400
    np.testing.assert_allclose(point, expected_point, atol=1e-3)
    np.testing.assert_allclose(density.logpdf(y[400:]), expected.logpdf(y[400:]), atol=1e-3)


@pytest.mark.parametrize("depth", [1, 3, 6])
def test_boosting_fits_what_scikit_learn_does(depth):
    rng = np.random.default_rng(depth)
    X = np.column_stack([rng.normal(size=200), rng.integers(4, size=(200, 2)), np.ones(200)])
    y = X[:, 0] * X[:, 1] + rng.normal(size=200)
    theirs = GradientBoostingRegressor(n_estimators=120, learning_rate=0.05, max_depth=depth)
    ours = Boosting(stages=120, max_depth=depth, random_state=0)
    np.testing.assert_allclose(ours.fit(X, y).predict(X), theirs.fit(X, y).predict(X), atol=1e-9)


def test_boosting_separates_neighbouring_floats():
    X = np.array([[np.nextafter(1.0, 0)], [1.0]])
    fitted = Boosting(stages=400).fit(X, [0.0, 1.0]).predict(X)
    np.testing.assert_allclose(fitted, [0, 1], atol=1e-6)
