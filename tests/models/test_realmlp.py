"""RealMLP's compiled engine, against PyTabKit's own loop and against autograd."""

import pickle

import numpy as np
import pandas as pd
import pytest
import torch

from regbench.core.errors import ModelError
from regbench.models import RealMLP
from regbench.models.neural import realmlp_training
from regbench.models.neural.realmlp_layer import hidden_layer


def table(rows, seed=0):
    """Two numbers, and categories that get one column, a one-hot code and an embedding."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.normal(size=rows), "b": rng.exponential(size=rows)})
    codes = {f"of {count}": rng.integers(count, size=rows) for count in (2, 4, 12)}
    y = X["a"] * X["b"] + np.sin(sum(codes.values())) + rng.normal(0, 0.3, size=rows)
    return X.assign(**{name: pd.Categorical(each) for name, each in codes.items()}), y


@pytest.mark.parametrize(
    ("columns", "settings", "validated"),
    [
        (slice(None), {}, True),
        (slice(None), {"layers": 1, "weight_decay": 0.3, "validation_fraction": 0.0}, False),
        (slice(0, 2), {"layers": 2, "learning_rate": 0.05, "embedding_scale": 1.0}, True),
        (slice(4, 5), {}, True),
    ],
)
def test_it_takes_the_packages_steps_where_chance_plays_no_part(columns, settings, validated):
    """With one batch and no dropout, the starting weights decide the fit."""
    (X, y), (X_val, y_val), (new, _) = table(200), table(100, seed=1), table(100, seed=2)
    held = (X_val.iloc[:, columns], y_val) if validated else ()
    library, compiled = (
        RealMLP(engine=engine, epochs=15, width=24, dropout=0.0, random_state=0, **settings)
        .fit(X.iloc[:, columns], y, *held)
        .predict(new.iloc[:, columns])
        for engine in ("library", "compiled")
    )
    assert library.std() > 0.03
    np.testing.assert_allclose(compiled, library, atol=1e-3)


def test_its_batches_and_dropout_follow_the_packages(monkeypatch):
    """Both leave out the short last batch, and fade the dropout from step to step."""
    seen = {"library": [], "compiled": []}

    def library_dropout(x, rate, training):
        if training:
            seen["library"].append((x.shape[-2], rate))
        return x

    def compiled_dropout(x, weights, bias, share, rate, seed):
        if torch.is_grad_enabled():
            seen["compiled"].append((len(x), rate))
        return hidden_layer(x, weights, bias, share, rate, seed)

    monkeypatch.setattr(torch.nn.functional, "dropout", library_dropout)
    monkeypatch.setattr(realmlp_training, "hidden_layer", compiled_dropout)
    for engine in seen:
        RealMLP(engine=engine, epochs=4, layers=1, width=8, random_state=0).fit(*table(1000))
    assert len(seen["library"]) == 4 * (800 // 256)
    np.testing.assert_allclose(seen["compiled"], seen["library"])


@pytest.mark.parametrize("rate", [0.0, 0.3])
def test_a_hidden_layer_and_its_gradients_are_autograds(rate):
    generator = torch.Generator().manual_seed(0)
    shapes = [(50, 4), (4, 37), (37,), (37,), (50, 37)]
    x, weights, bias, share, upstream = (torch.randn(each, generator=generator) for each in shapes)
    x *= torch.logspace(-1, 2.5, 50)[:, None]  # Far into both tails.
    inputs = [each.requires_grad_() for each in (x, weights, bias, share)]
    ours = hidden_layer(*inputs, rate=rate, seed=7)

    ones = hidden_layer(0 * x, weights, torch.ones(37), torch.zeros(37), rate, seed=7).detach()
    assert ones.unique().tolist() == pytest.approx([0, 1 / (1 - rate)] if rate else [1])
    assert (ones == 0).float().mean() == pytest.approx(rate, abs=0.05)
    z = x @ weights / 2 + bias
    theirs = ones * (z + share * (torch.nn.functional.mish(z) - z))

    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)
    gradients = (torch.autograd.grad(each, inputs, upstream) for each in (ours, theirs))
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize("held", [0.0, 0.2])
def test_a_fit_that_diverges_says_so(held):
    model = RealMLP(epochs=8, width=8, learning_rate=1e12, validation_fraction=held, random_state=0)
    with pytest.raises(ModelError, match="diverged"):
        model.fit(*table(100))


def test_a_fit_neither_needs_nor_changes_the_state_of_pytorch():
    before = torch.get_rng_state()
    with torch.no_grad():
        RealMLP(epochs=2, width=8, random_state=0).fit(*table(100))
    assert torch.equal(torch.get_rng_state(), before)


def test_a_fit_leaves_no_hook_or_gradient_in_the_pickle():
    X, y = table(100)
    model = RealMLP(epochs=3, width=8, random_state=0).fit(X, y)
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.predict(X), model.predict(X))
    assert all(each.grad is None for each in model.network_.alg_interface_.model.parameters())
