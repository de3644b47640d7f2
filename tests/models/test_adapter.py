"""Ordinary estimators, as the runner drives them."""

import runpy
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
from ngboost import NGBRegressor, distns
from scipy import stats
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import BayesianRidge, Ridge
from sklearn.model_selection import GridSearchCV, ParameterSampler
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from regbench.core.errors import ModelError
from regbench.distributions import as_distribution
from regbench.models.adapter import Adapter
from regbench.models.inspection import is_probabilistic, setting_names

rng = np.random.default_rng(0)
X = rng.normal(5, 3, (120, 2))
y = 50 + X @ [1, -2] + rng.normal(size=120)
EXAMPLE = Path(__file__).parents[2] / "examples" / "student_t.py"


def predicted(model_class, **settings):
    adapter = Adapter(model_class, settings)
    adapter.check_settings()
    adapter.fit(X[:80], y[:80], X[80:], y[80:])
    return adapter.outputs(X.copy())["main"], adapter.model


class ScaledBayes(Pipeline):
    def __init__(self):
        super().__init__([("scale", StandardScaler()), ("model", BayesianRidge())])


class InOtherUnits(ScaledBayes):
    def predict(self, X):
        return 10 * super().predict(X)


class BoostsTheLog(NGBRegressor):
    def fit(self, X, y):
        self.set_params(n_estimators=2, verbose=False)
        return super().fit(X, np.log(y))

    def predict(self, X):
        return np.exp(super().predict(X))


class Heavy(Ridge):
    def predict_distribution(self, X):
        return stats.t(3, self.predict(X))


def answering(answer):
    class Model(Ridge):
        def predict(self, X, return_std=False):
            return answer(super().predict(X))

    return Model


@pytest.mark.parametrize("family", [distns.Normal, distns.T, distns.LogNormal, distns.Weibull])
def test_ngboost_gets_the_validation_rows_and_is_scored_by_its_own_distribution(family):
    output, model = predicted(NGBRegressor, Dist=family, n_estimators=3, verbose=False)
    own = model.pred_dist(X)
    assert model.best_val_loss_itr is not None
    np.testing.assert_array_equal(output.point, model.predict(X))
    np.testing.assert_array_equal(output.distribution.logpdf(y), own.logpdf(y))
    expected = as_distribution(own.dist, len(y)).crps(y)
    np.testing.assert_array_equal(output.distribution.crps(y), expected)


def test_ngboosts_counts_are_refused():
    with pytest.raises(ModelError, match="discrete"):
        as_distribution(distns.Poisson(np.zeros((1, 4))), 4)


def test_validation_rows_without_their_targets_are_refused():
    class Model(Ridge):
        def fit(self, X, y, X_val=None):
            return self

    with pytest.raises(ModelError, match="y_val or Y_val"):
        predicted(Model)


@pytest.mark.parametrize("model_class", [DummyRegressor, answering(lambda mean: (mean, 0 * mean))])
def test_spreads_that_are_all_zero_make_a_point_model(model_class):
    assert predicted(model_class)[0].distribution is None


def test_a_single_zero_spread_is_still_a_fault():
    with pytest.raises(ModelError, match="negative or zero"):
        predicted(answering(lambda mean: (mean, np.arange(len(mean)))))


@pytest.mark.parametrize("convert", [np.asarray, partial(torch.tensor, requires_grad=True)])
def test_one_column_is_a_vector(convert):
    output, _ = predicted(answering(lambda mean: [convert(mean[:, None])] * 2))
    np.testing.assert_array_equal(output.point, predicted(Ridge)[0].point, strict=True)
    np.testing.assert_allclose(output.distribution.std, output.point)


@pytest.mark.parametrize(
    "factory",
    [
        ScaledBayes,
        lambda: make_pipeline(
            "passthrough", None, make_pipeline(StandardScaler(), BayesianRidge())
        ),
        lambda: GridSearchCV(
            make_pipeline(StandardScaler(), BayesianRidge()), {"bayesianridge__tol": [1e-3]}, cv=2
        ),
    ],
)
def test_a_wrapper_gives_its_last_steps_spread(factory):
    scaled = StandardScaler().fit(X[:80]).transform(X)
    mean, std = BayesianRidge().fit(scaled[:80], y[:80]).predict(scaled, return_std=True)
    output, _ = predicted(factory)
    np.testing.assert_allclose([output.point, output.distribution.std], [mean, std])
    assert is_probabilistic(factory)
    assert is_probabilistic(factory())


def test_a_pipeline_gives_its_last_steps_distribution():
    output, model = predicted(lambda: make_pipeline(StandardScaler(), Heavy()))
    np.testing.assert_allclose(
        output.distribution.logpdf(y), stats.t(3, model.predict(X)).logpdf(y)
    )


@pytest.mark.parametrize(
    "factory",
    [
        Ridge,
        DummyRegressor,
        InOtherUnits,
        BoostsTheLog,
        lambda: make_pipeline(StandardScaler(), Ridge()),
        lambda: make_pipeline(DummyRegressor()),
        lambda: TransformedTargetRegressor(Ridge(), func=np.log, inverse_func=np.exp),
    ],
)
def test_a_model_without_a_spread_in_the_targets_units_is_a_point_model(factory):
    output, model = predicted(factory)
    assert output.distribution is None
    np.testing.assert_array_equal(output.point, model.predict(X))
    assert not is_probabilistic(factory)
    assert not is_probabilistic(model)


def test_classes_say_whether_they_are_probabilistic():
    assert all(map(is_probabilistic, [NGBRegressor, BayesianRidge, Heavy]))
    assert not is_probabilistic(Pipeline)


def test_any_callable_may_make_the_model():
    def factory(**settings):
        return clone(Ridge(alpha=7)).set_params(**settings)

    assert predicted(factory, tol=0.5)[1].get_params() == Ridge(alpha=7, tol=0.5).get_params()
    assert "alpha" in setting_names(factory)


@pytest.mark.parametrize("seed", range(10))
def test_the_student_t_example_beats_its_ablation_on_heavy_tails(seed):
    model_class, rng = runpy.run_path(str(EXAMPLE))["StudentT"], np.random.default_rng(seed)
    X = rng.normal(size=(2000, 2))
    noise = rng.standard_t(2.5, 2000)
    y = 3 * X[:, 0] + noise
    losses = {}
    for heavy in (True, False):
        adapter = Adapter(model_class, {"heavy": heavy, "epochs": 100, "random_state": seed})
        adapter.fit(X[:1000], y[:1000])
        losses[heavy] = -adapter.outputs(X[1000:])["main"].distribution.logpdf(y[1000:]).mean()
    assert losses[True] < losses[False]
    assert losses[True] == pytest.approx(-stats.t(2.5).logpdf(noise[1000:]).mean(), abs=0.1)


def test_the_student_t_example_is_short_and_takes_what_its_space_draws():
    model_class = runpy.run_path(str(EXAMPLE))["StudentT"]
    (settings,) = ParameterSampler(model_class.search_space, 1, random_state=0)
    first, again = (predicted(model_class, **settings)[0] for _ in range(2))
    np.testing.assert_array_equal(first.distribution.crps(y), again.distribution.crps(y))
    assert len(EXAMPLE.read_text().splitlines()) < 60
