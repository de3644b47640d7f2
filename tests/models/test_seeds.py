"""A fold's seed reaches every estimator that lacks one, and replaces none that the user set."""

import numpy as np
import pytest
from catboost import CatBoostRegressor
from lightgbm import LGBMRegressor
from sklearn.ensemble import VotingRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBRegressor

from regbench.models.external.spec import Cloner
from regbench.models.seeds import seeded, with_runtime

X = np.random.default_rng(0).normal(size=(80, 3))
y = np.sin(X).sum(axis=1)
CATBOOST = {"iterations": 3, "verbose": 0, "allow_writing_files": False, "thread_count": 1}


class Noisy:
    def __init__(self, seed=None):
        self.seed = seed

    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.random.default_rng(self.seed).normal(size=len(X))


def xgboost(**seed):
    return XGBRegressor(n_estimators=2, subsample=0.5, **seed)


def lightgbm(**seed):
    return LGBMRegressor(n_estimators=2, subsample=0.7, subsample_freq=1, verbose=-1, **seed)


def catboost(**seed):
    return CatBoostRegressor(**CATBOOST, **seed)


def distinct_forecasts(model_class, **settings):
    models = (seeded(model_class, seed, **settings) for seed in (1, 2, 3, 1))
    return len({model.fit(X, y).predict(X).tobytes() for model in models})


@pytest.mark.parametrize(
    ("make", "alias"), [(xgboost, "seed"), (lightgbm, "seed"), (catboost, "random_seed")]
)
@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: make_pipeline(StandardScaler(), x)])
def test_boosters(make, alias, wrap):
    assert distinct_forecasts(Cloner(wrap(make()))) == 3
    for name in ("random_state", alias):
        assert distinct_forecasts(Cloner(wrap(make(**{name: 7})))) == 1


def test_a_plain_class_with_an_alias():
    assert distinct_forecasts(Noisy) == distinct_forecasts(Cloner(Noisy())) == 3
    assert distinct_forecasts(Noisy, seed=7) == distinct_forecasts(Cloner(Noisy(7))) == 1


def test_a_pinned_alias_does_not_collide_with_the_runs_seed():
    settings = with_runtime({**CATBOOST, "random_seed": 42}, {"random_state": 1})
    ours = seeded(CatBoostRegressor, 1, **settings).fit(X, y)
    np.testing.assert_array_equal(ours.predict(X), catboost(random_seed=42).fit(X, y).predict(X))


def test_like_members_of_an_ensemble_get_unlike_seeds():
    model = seeded(Cloner(VotingRegressor([("a", xgboost()), ("b", xgboost())])), 1)
    assert len({member.random_state for _, member in model.estimators} - {None}) == 2
