"""Libraries' estimators, written as their users write them, against the libraries themselves."""

import numpy as np
import pytest
from catboost import CatBoostRegressor
from lightgbm import LGBMRegressor
from quantile_forest import RandomForestQuantileRegressor
from scipy import stats
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import BayesianRidge, LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from skpro.regression.residual import ResidualDouble
from xgboost import XGBRegressor

from regbench.api.run import plan
from regbench.core.dataset import Dataset
from regbench.core.errors import UsageError
from regbench.distributions import as_distribution
from regbench.models.adapter import Adapter
from regbench.models.external.objects import object_spec
from regbench.request.options.commands import RunOptions
from regbench.runner.fold import run_fold
from regbench.runner.tuning import tune

rng = np.random.default_rng(0)
X = rng.normal(5, 3, (150, 2))
y = np.exp(1 + X[:, 0] / 10 + rng.normal(size=150) / 3)
QUIET = {"verbose": 0, "allow_writing_files": False, "thread_count": 1, "depth": 2}


def forecast(model):
    adapter = Adapter(lambda: model, {})
    adapter.fit(X[:100], y[:100])
    return adapter.outputs(X[100:])["main"].distribution


@pytest.mark.parametrize("family", ["Normal", "Laplace"])
def test_skpro_is_scored_by_its_own_density(family):
    model = ResidualDouble(LinearRegression(), dist=family)
    ours, theirs = forecast(model).logpdf(y[100:]), model.predict_proba(X[100:])
    np.testing.assert_allclose(ours, np.ravel(theirs.log_pdf(y[100:, None])))


def test_a_quantile_forest_is_scored_by_its_own_quantiles():
    model = RandomForestQuantileRegressor(10, random_state=0)
    np.testing.assert_allclose(forecast(model).quantile(0.9), model.predict(X[100:], 0.9))


def test_a_normal_of_the_logarithm_is_a_lognormal():
    ours = forecast(TransformedTargetRegressor(BayesianRidge(), func=np.log, inverse_func=np.exp))
    mean, std = BayesianRidge().fit(X[:100], np.log(y[:100])).predict(X[100:], return_std=True)
    exact = as_distribution(stats.lognorm(std, scale=np.exp(mean)), 50)
    for method in ("logpdf", "cdf", "crps"):
        found, expected = (getattr(each, method)(y[100:]) for each in (ours, exact))
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-6)
    assert (ours.logpdf(-y[100:]) == -np.inf).all()


@pytest.mark.parametrize(
    ("model", "noted"),
    [
        (
            TransformedTargetRegressor(BayesianRidge(), func=np.negative, inverse_func=np.negative),
            True,
        ),
        (BaggingRegressor(BayesianRidge(), 2), True),
        (TransformedTargetRegressor(BayesianRidge(), transformer=StandardScaler()), False),
        (make_pipeline(StandardScaler(), Ridge()), False),
    ],
)
def test_a_distribution_that_cannot_be_used_is_noted(task_of, model, noted):
    result = run_fold(task_of(object_spec(model)[0], "holdout", 150), Dataset("", X, y, (), "y"))
    assert result.error is None
    assert len(result.notes) == noted
    assert all("its BayesianRidge could not be used" in each for each in result.notes)


@pytest.mark.parametrize(
    "plain",
    [
        XGBRegressor(n_estimators=300, learning_rate=0.3, random_state=0),
        LGBMRegressor(n_estimators=300, learning_rate=0.3, verbose=-1, random_state=0),
        CatBoostRegressor(n_estimators=300, learning_rate=0.3, random_state=0, **QUIET),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_booster_stops_on_the_validation_rows_and_is_refitted_to_that_length(task_of, plain):
    def piped(**settings):
        return make_pipeline(StandardScaler(), clone(plain).set_params(**settings))

    spec, _ = object_spec(piped(early_stopping_rounds=5))
    stopped, refitted = (tune(task_of(spec, p, 150), X, y, 100) for p in ("nested-cv", "holdout"))
    trees = refitted.chosen["n_estimators"]
    assert trees < 100
    for ours, rows in ((stopped, 100), (refitted, 150)):
        expected = piped(n_estimators=trees).fit(X[:rows], y[:rows]).predict(X)
        np.testing.assert_allclose(ours.predict(X)["main"].point, expected, rtol=1e-6)


def test_only_a_class_with_kwargs_takes_any_setting():
    (job,) = plan(RunOptions("diabetes", LGBMRegressor(verbose=-1), quiet=True)).jobs
    assert job.candidates == [{"verbose": -1}]
    with pytest.raises(UsageError, match="Unknown setting"):
        plan(RunOptions("diabetes", "sklearn.linear_model:Ridge(verbose=-1)"))
