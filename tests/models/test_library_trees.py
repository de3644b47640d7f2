"""The models that wrap a library's trees."""

import ctypes
import inspect
import runpy
import sys
from unittest.mock import patch

import numpy as np
import pytest
import torch
from sklearn.base import clone
from sklearn.datasets import make_friedman1
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.tree import DecisionTreeRegressor

from regbench.core.cell import Shape
from regbench.core.errors import UsageError
from regbench.models import pruning
from regbench.models.specs import cart, xgboost
from regbench.models.trees.cart import CART
from regbench.models.trees.catboost import CatBoost, _placement
from regbench.models.trees.forest import RandomForest
from regbench.models.trees.lightgbm import LightGBM
from regbench.models.trees.xgboost import XGBoost

BOOSTERS = [LightGBM, XGBoost, CatBoost]
X, Y = make_friedman1(400, n_features=5, noise=3.0, random_state=0)
TRAIN, NEW = (X[:250], Y[:250]), (X[250:], Y[250:])


def quick(model):
    settings = {"max_depth": 3} if model is CART else {"max_depth": 3, "n_estimators": 20}
    return model(random_state=0, **settings)


@pytest.mark.parametrize(
    ("ours", "library"), [(CART, DecisionTreeRegressor), (RandomForest, RandomForestRegressor)]
)
def test_scaling_leaves_scikit_learns_predictions_as_they_are(ours, library):
    settings = {"min_samples_leaf": 10, "random_state": 0}
    expected = library(**settings).fit(*TRAIN).predict(NEW[0])
    np.testing.assert_allclose(ours(**settings).fit(*TRAIN).predict(NEW[0]), expected)


@pytest.mark.parametrize("booster", BOOSTERS)
def test_one_fit_finds_the_tree_count_that_a_fit_per_count_finds(booster):
    model = booster(n_estimators=25, max_depth=4, learning_rate=0.2, random_state=0)
    # Targets drawn halfway to their mean are met after a few trees, and overshot by the rest.
    X_val, y_val = NEW[0], (NEW[1] + Y.mean()) / 2
    errors = [
        rmse(y_val, each.fit(*TRAIN).predict(X_val))
        for count in range(1, 26)
        for each in [clone(model).set_params(n_estimators=count, validation_fraction=0.0)]
    ]
    model.fit(*TRAIN, X_val, y_val)
    assert 1 < model.n_estimators_ < 25
    assert model.refit_settings() == {
        "n_estimators": np.argmin(errors) + 1,
        "validation_fraction": 0.0,
    }
    assert rmse(y_val, model.predict(X_val)) == pytest.approx(min(errors))


@pytest.mark.parametrize("booster", BOOSTERS)
def test_patience_stops_the_growing_and_keeps_the_best_count(booster):
    settings = {"max_depth": 4, "learning_rate": 0.2, "random_state": 0}
    rows = (*TRAIN, NEW[0], (NEW[1] + Y.mean()) / 2)  # Overshot after a few trees.
    whole = booster(n_estimators=60, **settings).fit(*rows)
    with patch.object(pruning, "current"), patch.object(pruning, "report") as grown:
        patient = booster(n_estimators=60, patience=10, **settings).fit(*rows)
    assert grown.call_count - whole.n_estimators_ in (9, 10)  # The last may go unreported.
    np.testing.assert_array_equal(patient.predict(NEW[0]), whole.predict(NEW[0]))


@pytest.mark.parametrize("booster", BOOSTERS)
def test_the_seed_decides_the_subsample(booster):
    first, again, other = (
        booster(n_estimators=10, random_state=seed).fit(*TRAIN, *NEW).predict(NEW[0])
        for seed in (0, 0, 1)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


@pytest.mark.parametrize("model", [CART, RandomForest, *BOOSTERS])
@pytest.mark.parametrize("unit", [2.0**-30, 2.0**30])  # Exact, so ties break the same way.
def test_units_do_not_matter(model, unit):
    expected = quick(model).fit(*TRAIN).predict(TRAIN[0])
    rescaled = quick(model).fit(TRAIN[0] * unit, TRAIN[1] * unit).predict(TRAIN[0] * unit)
    np.testing.assert_array_equal(rescaled / unit, expected)


@pytest.mark.parametrize("booster", BOOSTERS)
@pytest.mark.parametrize("rows", [(X, np.full(400, 7.0)), (np.ones_like(X), Y)], ids=["y", "X"])
def test_constant_rows_give_the_mean(booster, rows):
    model = booster(validation_fraction=0.0).fit(*rows)
    np.testing.assert_allclose(model.predict(X), rows[1].mean())


def test_catboost_takes_only_the_gpu_named():
    assert _placement("cuda") == {"task_type": "GPU", "devices": "0", "gpu_ram_part": 0.95}
    assert _placement("cuda:2")["devices"] == "2"


@pytest.mark.parametrize(
    ("device", "policy", "sampling"),
    [
        ("cpu", "Depthwise", "MVS"),
        ("cuda", "SymmetricTree", "MVS"),
        ("cuda", "Depthwise", "Bernoulli"),
    ],
)
def test_catboost_avoids_the_sampling_that_crashes_a_gpu(monkeypatch, device, policy, sampling):
    monkeypatch.setattr("catboost.CatBoostRegressor.fit", lambda *_, **__: None)
    monkeypatch.setattr("catboost.CatBoostRegressor.tree_count_", 1)
    model = CatBoost(device=device, grow_policy=policy).fit(*TRAIN)
    assert model.booster_.get_params()["bootstrap_type"] == sampling


def test_catboost_takes_only_its_workers_share_of_the_gpu(monkeypatch):
    monkeypatch.setenv("REGBENCH_GPU_SHARE", "0.25")
    monkeypatch.setattr("catboost.CatBoostRegressor.fit", lambda *_, **__: None)
    monkeypatch.setattr("catboost.CatBoostRegressor.tree_count_", 1)
    on_gpu, on_cpu = (CatBoost(device=device).fit(*TRAIN) for device in ("cuda:1", "cpu"))
    assert on_gpu.booster_.get_params()["gpu_ram_part"] == 0.2375
    assert "gpu_ram_part" not in on_cpu.booster_.get_params()
    assert (on_gpu.device_, on_cpu.device_) == ("cuda:1", "cpu")


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_xgboost_owns_up_to_falling_back_on_the_cpu():
    model = quick(XGBoost).set_params(device="cuda").fit(*TRAIN)
    assert model.device_ == "cpu"
    np.testing.assert_array_equal(model.predict(X), quick(XGBoost).fit(*TRAIN).predict(X))


@pytest.mark.parametrize("booster", [XGBoost, CatBoost])
def test_a_fit_that_grows_no_tree_claims_no_gpu(booster):
    assert booster(device="cuda").fit(X, np.full(400, 7.0)).device_ == "cpu"


@pytest.mark.parametrize("booster", [LightGBM, XGBoost])
@pytest.mark.parametrize(
    ("complaint", "advice"),
    [
        ("dlopen(lib.dylib, 0x0006): Library not loaded: @rpath/libomp.dylib", "brew install"),
        ("Library not loaded: '/usr/local/opt/libomp/lib/libomp.dylib'", "brew install"),
        ("libgomp.so.1: cannot open shared object file: No such file", "apt install libgomp1"),
        ("wrong ELF class: ELFCLASS32", None),
    ],
)
def test_a_missing_openmp_becomes_advice(monkeypatch, booster, complaint, advice):
    def refuse(path):
        raise OSError(complaint)

    library = booster.__name__.lower()
    monkeypatch.setattr(ctypes.cdll, "LoadLibrary", refuse)
    with patch.dict(sys.modules):
        for name in [name for name in sys.modules if name.partition(".")[0] == library]:
            del sys.modules[name]
        with pytest.raises((OSError, ValueError), match=advice or complaint) as raised:
            runpy.run_path(inspect.getfile(booster))
    assert isinstance(raised.value, UsageError) == bool(advice)


def test_cart_tries_one_depth_beyond_the_printed_cap():
    concrete = Shape(618, 8)  # The cap is 3.
    assert cart.SPEC.grid("paper", concrete) == {"max_depth": [1, 2, 3, 4]}


@pytest.mark.parametrize("shape", [Shape(618, 8), Shape(6_000, 12), Shape(12_757, 81)])
def test_lean_boosting_only_drops_points_of_the_papers_grid(shape):
    paper, lean = (xgboost.SPEC.grid(budget, shape) for budget in ("paper", "lean"))
    assert lean.keys() == paper.keys()
    assert all(set(lean[name]) <= set(paper[name]) for name in paper)
