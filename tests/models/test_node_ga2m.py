from itertools import combinations, product

import numpy as np
import pytest
import torch
from scipy.optimize import brentq
from sklearn.base import clone

from regbench.models import NodeGA2M
from regbench.models.neural.node_ga2m.forest import plant
from regbench.models.neural.node_ga2m.layer import (
    LOG_SCALES,
    Wiring,
    entmax15,
    entmoid,
    layer_outputs,
)
from regbench.models.neural.node_ga2m.qhadam import QHAdam

QUICK = {
    "trees": 20,
    "anneal_steps": 60,
    "warmup_steps": 10,
    "snapshot_steps": 10,
    "random_state": 0,
}


@pytest.fixture(scope="module")
def rows():
    X = np.random.default_rng(0).uniform(-1, 1, (300, 4))
    return X, 2 * X[:, 0] * X[:, 1] + X[:, 2] ** 2


def mixed_difference(model, low, high, features):
    """Zero wherever the model has no term that joins all these features."""
    total = 0
    for corner in product((0, 1), repeat=len(features)):
        X = low.copy()
        X[:, features] = np.where(corner, high[:, features], low[:, features])
        total += (-1) ** sum(corner) * model.predict(X)
    return np.abs(total).max()


def test_there_is_no_three_way_interaction_even_where_the_data_has_one(rows):
    X, y = rows
    model = NodeGA2M(**QUICK, layers=3, epochs=80).fit(X, y + 5 * X[:, :3].prod(axis=1))
    assert (model.forest_.wiring(0)[2].mixing > 0).any()
    pairs = map(list, combinations(range(4), 2))
    assert max(mixed_difference(model, X[:20], X[20:40], pair) for pair in pairs) > 1e-3
    for triple in combinations(range(4), 3):
        assert mixed_difference(model, X[:20], X[20:40], list(triple)) < 1e-10


def test_it_learns_a_pairwise_term_from_small_batches(rows):
    X, y = rows
    model = NodeGA2M(**QUICK, epochs=400, batch_size=100, learning_rate=0.05, dropout=0.1)
    assert model.fit(X[:250], y[:250]).score(X[250:], y[250:]) > 0.85


def test_entmax_solves_its_defining_equation():
    logits = np.random.default_rng(0).normal(size=(6, 5)) * np.logspace(-1, 2, 6)[:, None]
    for z, found in zip(logits / 2, entmax15(torch.tensor(logits)), strict=True):
        theta = brentq(lambda t, z=z: ((z - t).clip(0) ** 2).sum() - 1, z.max() - 2, z.max())
        np.testing.assert_allclose(found, (z - theta).clip(0) ** 2, atol=1e-9)
    assert torch.autograd.gradcheck(entmax15, torch.tensor(logits, requires_grad=True))


def test_entmoid_is_entmax_of_two():
    z = torch.linspace(-3, 3, 25)
    torch.testing.assert_close(entmoid(z), entmax15(torch.stack([z, 0 * z], 1))[:, 0])


def test_a_tree_weighs_its_leaves_by_their_paths_probabilities():
    x, tree = torch.randn(15, generator=torch.Generator().manual_seed(0))[None].split([1, 14], 1)
    wiring = Wiring(torch.tensor([[[1.0], [-2.0]]]), torch.zeros(1, 0))
    right = entmoid((x[0] * torch.tensor([1, -2, 1]) - tree[0, :3]) / tree[0, 3:6].exp())
    turns = torch.tensor(list(product((False, True), repeat=3)))
    expected = torch.where(turns, right, 1 - right).prod(1) @ tree[0, 6:]
    found = layer_outputs(x, x[:0], wiring, tree, torch.tensor([True]))
    torch.testing.assert_close(found[0, 0], expected)


@pytest.mark.parametrize("temperature", [1, 0.1, 0])
def test_the_compiled_gradient_is_that_of_autograd(temperature):
    rng = np.random.default_rng(0)
    x = torch.tensor(rng.normal(size=(5, 75)), dtype=torch.float32)
    compiled = plant(x, layers=3, trees=15, column_share=0.5, rng=rng)
    compiled.trees[..., LOG_SCALES] -= 1.5  # So that some levels saturate.
    dropout = torch.tensor(rng.random((3, 15)) > 0.3) / 0.7

    def results(forest, x):
        parameters = [each.requires_grad_() for each in forest.parameters]
        prediction = forest.predict(x, forest.wiring(temperature), dropout)
        loss = prediction.square().mean()
        return [prediction, *torch.autograd.grad(loss, parameters, materialize_grads=True)]

    plain = results(compiled.for_prediction(), x.double())
    assert plain[1].any() == bool(temperature)
    torch.testing.assert_close(results(compiled, x), plain, rtol=1e-3, atol=2e-5, check_dtype=False)


def test_a_step_leaves_no_tensor_on_another_device():
    x = torch.empty(5, 40, device="meta")
    forest = plant(x, layers=2, trees=3, column_share=0.5, rng=np.random.default_rng(0))
    optimiser = QHAdam(forest.parameters)
    for temperature in (1, 0):
        forest.predict(x, forest.wiring(temperature), x.new_ones(2, 3)).sum().backward()
        optimiser.step(0.01)
    assert all(each.is_meta for each in vars(forest).values())


def test_qhadam_follows_its_formula():
    gradients = np.random.default_rng(0).normal(size=(6, 3))
    parameter, expected = torch.zeros(3, dtype=torch.float64), np.zeros(3)
    optimiser = QHAdam([parameter])
    for step, gradient in enumerate(gradients, 1):
        parameter.grad = torch.tensor(gradient)
        optimiser.step(0.1)
        ages = np.arange(step)[::-1]
        momentum = np.average(gradients[:step], 0, 0.95**ages)
        square = np.average(gradients[:step] ** 2, 0, 0.998**ages)
        expected -= 0.1 * (0.7 * momentum + 0.3 * gradient) / np.sqrt(square)
    np.testing.assert_allclose(parameter.detach(), expected, atol=1e-6)


def test_without_progress_the_rate_is_cut_and_training_ends_counting_from_the_annealing(rows):
    model = NodeGA2M(**QUICK, patience=50, rate_patience=20, learning_rate=1e-30).fit(*rows)
    assert model.best_step_ < 60
    assert model.rate_cuts_ == [81, 102]


def test_a_refit_repeats_the_rate_cuts_and_stops_at_the_best_step(rows):
    X, y = rows
    noisy = y + np.random.default_rng(1).normal(size=len(y))
    model = NodeGA2M(**QUICK, epochs=200, patience=40, rate_patience=5, learning_rate=0.05)
    model.set_params(anneal_steps=10)  # The first cut then comes before the second snapshot.
    model.fit(X[:150], noisy[:150], X[150:], noisy[150:])
    settings = model.refit_settings()
    assert settings["rate_cuts"]
    again = clone(model).set_params(**settings).fit(X[:150], noisy[:150])
    np.testing.assert_array_equal(again.predict(X), model.predict(X))
