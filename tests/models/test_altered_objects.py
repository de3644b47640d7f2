"""An object is run as the user has it, or refused: never trained already, never with edits lost."""

import importlib
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from xgboost import XGBRegressor

from regbench.core.errors import UsageError
from regbench.models.external.edits import refuse_lost_attributes
from regbench.models.external.objects import object_spec, refuse_altered
from regbench.models.external.training import refuse_foresight, refuse_trained

X = np.random.default_rng(0).normal(size=(60, 3))
y = X @ [1, -2, 3]


class Line:
    def __init__(self):
        self.slopes = np.zeros(3)

    def fit(self, X, y):
        self.slopes += np.linalg.lstsq(X, y - X @ self.slopes)[0]
        return self

    def predict(self, X):
        return X @ self.slopes


class RandomStart(Line):
    def __init__(self):
        self.slopes = np.random.default_rng().normal(size=3) / 100


class Remembering:
    def __init__(self):
        self.rows = []

    def fit(self, X, y):
        self.rows += zip(X.tolist(), y.tolist(), strict=True)
        return self


class Means:
    def fit(self, X, y):
        self.means = pd.Series(y).groupby(X[:, 0] > 0).mean()
        return self


class Formula:
    def __init__(self):
        self.slopes, self.history = (1.0, -2.0, 3.0), []

    def fit(self, X, y):
        self.slopes = tuple(np.linalg.lstsq(X, y + 1)[0].tolist())
        return self

    def predict(self, X):
        return X @ self.slopes


class Wrapper(BaseEstimator):
    strength = 1

    def __init__(self, inner=None):
        self.inner = inner

    def fit(self, X, y):
        self.inner_, self.mean = self.inner, float(y.mean())
        return self


def network(steps):
    layers = torch.nn.Sequential(torch.nn.Linear(3, 8), torch.nn.Linear(8, 1))
    torch.nn.init.normal_(layers[1].weight, std=0.01)  # Larger ones may predict well by chance.
    optimiser = torch.optim.SGD(layers.parameters(), 0.01)
    for _ in range(steps):
        (layers(torch.tensor(X).float())[:, 0] - torch.tensor(y)).square().mean().backward()
        optimiser.step()
        optimiser.zero_grad()
    return layers


def from_a_notebook(**names):
    namespace = {"__name__": "__main__", **names}
    exec("class M:\n    def fit(self, X, y): self.X = scaler.transform(X)", namespace)
    return namespace["M"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Line().fit(X, y),
        lambda: Remembering().fit(X, y),
        lambda: Means().fit(X, y),
        lambda: make_pipeline(StandardScaler(), Wrapper(Line().fit(X, y))),
        lambda: Wrapper(network(20)),
        lambda: Wrapper(XGBRegressor(n_estimators=1).fit(X, y).get_booster()),
        lambda: make_pipeline(FrozenEstimator(StandardScaler().fit(X)), Ridge()),
        lambda: from_a_notebook(scaler=StandardScaler().fit(X)),
    ],
)
def test_training_that_a_copy_would_keep_is_refused(make):
    with pytest.raises(UsageError, match=r"has been trained.*Pass the class or a fresh instance"):
        refuse_trained(make())


def test_training_without_a_mark_shows_in_the_predictions():
    loaded = network(0)
    loaded.load_state_dict(network(100).state_dict())
    for model in (RandomStart().fit(X, y), Formula().fit(X, y), Wrapper(loaded)):
        refuse_trained(model)
        with pytest.raises(UsageError, match="predicts well before it is fitted"):
            refuse_foresight(model, X, y)


@pytest.mark.parametrize(
    "make",
    [
        Line,
        RandomStart,
        Remembering,
        Formula,
        lambda: Wrapper(network(0)),
        lambda: Wrapper(Ridge().fit(X, y)).fit(X, y),
        lambda: make_pipeline(FunctionTransformer(lambda X: X), Ridge()).fit(X, y),
        lambda: XGBRegressor(n_estimators=1, seed=3).fit(X, y),
        lambda: from_a_notebook(scaler=StandardScaler()),
    ],
)
def test_a_fresh_model_passes_and_so_does_one_that_cloning_resets(make):
    model = make()
    refuse_trained(model)
    refuse_foresight(model, X, y)
    refuse_lost_attributes(model)


def test_a_fresh_network_that_happens_to_follow_one_feature_passes():
    rows, lucky = torch.tensor(X[:, :1]).float(), 0
    target = X[:, 0] + 0.1 * X[:, 1]
    for seed in range(200):
        torch.manual_seed(seed)
        fresh = torch.nn.Sequential(torch.nn.Linear(1, 1))
        lucky += np.mean((fresh(rows).detach().numpy()[:, 0] - target) ** 2) < target.var() / 2
        refuse_foresight(Wrapper(fresh), X[:, :1], target)
    assert lucky > 5


def test_an_attribute_that_cloning_drops_is_named():
    model = Wrapper()
    model.strength = 5
    with pytest.raises(UsageError, match=r"Wrapper\.strength was set after construction"):
        refuse_lost_attributes(make_pipeline(model))


SOURCE = """
import time
STARTED, SCALE = time.time_ns(), 1
class Base:
    depth = 1
    def fit(self, X, y): pass
class M(Base):
    strength = 1
    def predict(self, X): return X[:, 0] * SCALE
"""


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        ("M.strength = 2", "M.strength"),
        ("M.depth = 2", "M.depth"),
        ("SCALE = 2", "SCALE"),
        ("M.predict = lambda self, X: X[:, 1]", "M.predict"),
        ("with open(__file__, 'a') as file: file.write('SCALE = 3')", "SCALE"),
    ],
)
def test_an_edit_of_an_imported_module_is_named(tmp_path, monkeypatch, request, edit, named):
    (tmp_path / "edited.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    request.addfinalizer(lambda: sys.modules.pop("edited"))
    module = importlib.import_module("edited")
    refuse_altered(module.M, object_spec(module.M)[0])
    assert sys.modules["edited"] is module

    exec(edit, vars(module))
    with pytest.raises(UsageError, match=rf"edited\.{named} is not what edited\.py makes it"):
        refuse_altered(module.M, object_spec(module.M)[0])
