"""The built-in models that take categories and gaps as they are."""

import pickle

import numpy as np
import pandas as pd
import pytest
import torch

from regbench import UsageError
from regbench.models import (
    CatBoost,
    CatBoostUncertainty,
    LightGBM,
    RealMLP,
    TabICL,
    TabM,
    TabPFN,
    XGBoost,
)
from regbench.models.neural import pretrained

BOOSTERS = [LightGBM, XGBoost, CatBoost, CatBoostUncertainty]


def shops(rows, labels):
    """Return a table whose target is its shop's own level, of spread 3, plus noise of spread 1."""
    rng = np.random.default_rng(0)
    shop = rng.integers(labels, size=rows)
    X = pd.DataFrame({"size": rng.normal(size=rows), "shop": pd.Categorical(shop.astype(str))})
    return X, rng.normal(0, 3, labels)[shop] + rng.normal(size=rows)


def error(model, X, y):
    return np.sqrt(np.mean((model.predict(X) - y) ** 2))


@pytest.mark.parametrize(
    "model",
    [
        *(booster(n_estimators=150, learning_rate=0.2) for booster in BOOSTERS),
        RealMLP(epochs=12, width=32),
        TabM(epochs=12, width=32, members=2, learning_rate=0.02),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_few_hundred_labels_are_learned(model):
    X, y = shops(4000, 200)
    model.set_params(random_state=0).fit(X[:3000], y[:3000])
    assert error(model, X[3000:], y[3000:]) < 0.6 * y.std()


@pytest.mark.parametrize("booster", BOOSTERS)
def test_a_booster_learns_from_a_gap_and_knows_a_label_by_its_name(booster):
    X, y = shops(600, 6)
    X.loc[::3, "size"] = np.nan
    y[::3] += 20
    model = booster(n_estimators=60, learning_rate=0.2, random_state=0).fit(X[:400], y[:400])
    assert error(model, X[400:], y[400:]) < 3
    reordered = X.assign(shop=X.shop.cat.set_categories(["new", *"543210"]))
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(model)).predict(reordered), model.predict(X)
    )


@pytest.mark.parametrize("booster", BOOSTERS)
def test_gaps_that_no_training_row_has_and_an_empty_column(booster):
    X, y = shops(100, 3)
    X["empty"] = np.nan
    X.loc[80::2, ["size", "shop"]] = np.nan
    model = booster(n_estimators=5).fit(X[:80], y[:80], X[80:], y[80:])
    assert np.isfinite(model.predict(X)).all()


def test_a_network_refuses_a_gap_among_numbers():
    X, y = shops(50, 3)
    X.loc[0, "size"] = np.nan
    with pytest.raises(UsageError, match="Fill the gaps"):
        RealMLP().fit(X, y)


@pytest.mark.usefixtures("tiny_weights")
def test_tabicl_predicts_as_its_package_does_from_the_same_frame():
    from tabicl import TabICLRegressor

    X, y = shops(60, 4)
    X.loc[::7, "size"] = X.loc[::5, "shop"] = np.nan
    theirs = TabICLRegressor(2, allow_auto_download=False, device="cpu", random_state=0).fit(X, y)
    ours = TabICL(members=2, random_state=0).fit(X, y)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-4)


@pytest.mark.usefixtures("tiny_weights")
def test_tabpfn_gets_unscaled_rows_with_their_categories_in_blocks(monkeypatch):
    X, y = shops(60, 4)
    X["size"] = 100 + 20 * X["size"].mask(X.index % 7 == 0)
    model = TabPFN(members=2, random_state=0).fit(X, y)
    assert model.network_.inference_precision == torch.float32
    assert model.network_.categorical_features_indices_ == [1]
    whole, given, predict = model.predict_distribution(X), [], model.network_.predict
    monkeypatch.setattr(pretrained, "_BLOCK", 25)
    monkeypatch.setattr(
        model.network_, "predict", lambda x, **k: given.append(x) or predict(x, **k)
    )
    np.testing.assert_allclose(model.predict_distribution(X).crps(y), whole.crps(y), rtol=1e-4)
    assert [len(block) for block in given] == [25, 25, 10]
    np.testing.assert_array_equal(pd.concat(given)[0], X["size"])
