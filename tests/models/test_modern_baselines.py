"""Each adapter against its package called directly, or against a known truth."""

import io
import pickle
from dataclasses import replace

import catboost
import numpy as np
import pytest
import torch
from scipy import integrate, stats

import regbench
from regbench import UsageError
from regbench.distributions.tailed_histogram import TailedHistogram
from regbench.models import (
    CatBoostUncertainty,
    Conformal,
    Linear,
    Mean,
    QuantileForest,
    RealMLP,
    TabICL,
    TabM,
    TabPFN,
    extras,
)
from regbench.models.checkpoints import Checkpoint
from regbench.models.probabilistic.anchor_moe.blend import Blend, ExtraTrees
from regbench.models.registry import find_spec
from regbench.results.lookup import Results


def rows(count, seed=0):
    """The noise is 1 on the left and 5 on the right."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, size=(count, 2))
    mean, std = 100 + 10 * X[:, 1], np.where(X[:, 0] > 0, 5.0, 1.0)
    return X, rng.normal(mean, std), mean, std


@pytest.mark.parametrize(
    "model",
    [
        CatBoostUncertainty(n_estimators=300, max_depth=3),
        CatBoostUncertainty(n_estimators=300, max_depth=3, langevin=False),
        QuantileForest(n_estimators=30, min_samples_leaf=30),
        Conformal(model="linear"),
    ],
    ids=["sglb", "sgb", "quantile-forest", "conformal"],
)
def test_intervals_cover_and_follow_the_noise(model):
    (X, y, _, _), (X_new, y_new, _, std) = rows(4000), rows(2000, seed=1)
    predicted = model.set_params(random_state=0).fit(X, y).predict_distribution(X_new)
    low, high = predicted.quantile(0.05), predicted.quantile(0.95)
    assert np.mean((low < y_new) & (y_new < high)) == pytest.approx(0.9, abs=0.06)
    assert np.median((high - low)[std == 5]) > 2.5 * np.median((high - low)[std == 1])


def test_catboost_gives_a_variance_and_its_best_trees_are_a_shorter_fit():
    (X, y, _, _), (X_val, y_val, _, std) = rows(1000), rows(500, seed=1)
    settings = {"max_depth": 3, "learning_rate": 0.3, "stopping": True, "random_state": 0}
    long = CatBoostUncertainty(n_estimators=300, **settings).fit(X, y, X_val, y_val)
    assert long.n_estimators_ < 300
    assert np.median(long.predict_distribution(X_val).std[std == 5]) == pytest.approx(5, rel=0.25)
    short = CatBoostUncertainty(**long.refit_settings(), **settings).fit(X, y)
    np.testing.assert_allclose(long.predict(X_val), short.predict(X_val), rtol=1e-6)


def test_catboost_keeps_every_tree_and_every_row_as_its_authors_do():
    (X, y, _, _), (X_val, y_val, _, _) = rows(300), rows(100, seed=1)
    settings = {"n_estimators": 300, "max_depth": 3, "learning_rate": 0.3, "random_state": 0}
    watched = CatBoostUncertainty(**settings).fit(X, y, X_val, y_val)
    assert watched.booster_.tree_count_ == 300
    alone = CatBoostUncertainty(**settings).fit(X, y)
    np.testing.assert_array_equal(watched.predict(X_val), alone.predict(X_val))


def test_catboost_in_original_units_is_the_library_on_the_raw_target():
    X, y, _, _ = rows(300)
    model = CatBoostUncertainty(n_estimators=20, max_depth=3, langevin=False, original_units=True)
    ours = model.set_params(random_state=0).fit(X, y).predict_distribution(X)
    library = catboost.CatBoostRegressor(**model.booster_.get_params())
    features = model.scaler_.features(X)
    mean, variance = library.fit(features, y - y.mean()).predict(features).T
    np.testing.assert_allclose(ours.mean, mean + y.mean(), rtol=1e-5)
    np.testing.assert_allclose(ours.std**2, variance, rtol=1e-4)


def test_a_conformal_distribution_is_the_forecast_plus_unseen_residuals():
    (X, y, _, _), (X_val, y_val, _, _) = rows(60), rows(40, seed=1)
    predicted = Conformal(model="linear", neighbours=0).fit(X, y, X_val, y_val)
    line = Linear().fit(X, y)
    expected = line.predict(X[:3])[:, None] + np.sort(y_val - line.predict(X_val))
    np.testing.assert_allclose(predicted.predict_distribution(X[:3]).draws, expected)


def test_a_conformal_point_model_is_tuned_and_refitted_without_the_calibration_rows(monkeypatch):
    (X, y, _, _), (X_val, y_val, _, _) = rows(100), rows(40, seed=1)
    forest = replace(find_spec("rf"), paper={"min_samples_leaf": [100, 2, 90], "n_estimators": [9]})
    monkeypatch.setattr("regbench.models.probabilistic.conformal.find_spec", lambda _: forest)
    first, second = (
        Conformal(model="rf", random_state=0).fit(X, y, X_val, sign * y_val) for sign in (1, -1)
    )
    assert first.model_.min_samples_leaf == 2  # The others allow no split.
    assert len(first.model_.forest_.estimators_samples_[0]) == 100
    np.testing.assert_array_equal(first.predict(X), second.predict(X))
    assert Conformal(model="rf", tuned=False).fit(X, y).model_.min_samples_leaf == 1


def test_a_model_that_needs_its_validation_rows_is_not_refitted():
    asked = {"dataset": "diabetes", "protocol": "holdout", "folds": 1, "jobs": 1}
    scores = regbench.run(model="conformal(model='linear')", **asked)
    data = regbench.load("diabetes", protocol="holdout")
    fold = data.folds[0]
    line = Linear().fit(data.X[fold.train], data.y[fold.train])
    error = np.sqrt(np.mean((line.predict(data.X[fold.test]) - data.y[fold.test]) ** 2))
    assert scores.rmse.item() == pytest.approx(error)
    (lookup,) = Results().lookups
    assert "crepes" in lookup.cell_result.done[0].environment


def test_realmlp_is_not_refitted():
    regbench.run("diabetes", "realmlp", protocol="holdout", budget="smoke", folds=1, jobs=1)
    (lookup,) = Results().lookups
    assert lookup.cell_result.done[0].train_share == pytest.approx(0.9 * 0.8, abs=0.005)
    assert RealMLP().refit_settings() == {}  # Nor does a model that wraps it stop it in mid-cycle.


def test_realmlp_keeps_the_epoch_that_was_best():
    (X, y, _, _), (X_val, y_val, _, _) = rows(300), rows(50, seed=1)
    opposite = 200 - y_val  # Learning the slope only takes it further from these.

    def error_when_validated_on(targets):
        model = RealMLP(epochs=20, width=64, random_state=0).fit(X, y, X_val, targets)
        return np.mean((opposite - model.predict(X_val)) ** 2)

    assert error_when_validated_on(opposite) < error_when_validated_on(y_val)


@pytest.mark.usefixtures("tiny_weights")
def test_tabpfns_nll_is_its_packages_own():
    X, y, _, _ = rows(60)
    model = TabPFN(members=2, random_state=0).fit(X, y)
    targets = y.mean() + y.std() * np.linspace(-6, 6, 60)  # Far into both tails.
    answer = model.network_.predict(model.scaler_.features(X), output_type="full")
    z = torch.tensor(model.scaler_.target(targets), dtype=torch.float32)
    theirs = answer["criterion"](answer["logits"], z).numpy() + np.log(y.std())
    ours = model.predict_distribution(X)
    np.testing.assert_allclose(-ours.logpdf(targets), theirs, rtol=1e-4)
    np.testing.assert_allclose(ours.mean, model.predict(X), rtol=1e-5)


def test_a_tailed_histogram_agrees_with_quadrature():
    def cdf(x):
        scales = np.array([1, 2]) / stats.halfnorm.median()
        tails = 0.3 * stats.halfnorm.sf(-x, scale=scales[0])
        tails += 0.2 * stats.halfnorm.cdf(x - 3, scale=scales[1])
        return tails + np.interp(x, [0, 1, 3], [0, 0.4, 0.5])

    edges = np.array([-1.0, 0, 1, 1, 3, 5])  # One bin has no width.
    histogram = TailedHistogram(edges, np.array([[0.3, 0.4, 0.02, 0.08, 0.2]]))
    for y in -2.5, 0.5, 2.0, 9.0:
        left = integrate.quad(lambda x: cdf(x) ** 2, -30, y, limit=200)[0]
        right = integrate.quad(lambda x: (1 - cdf(x)) ** 2, y, 40, limit=200)[0]
        assert histogram.crps(np.array([y])) == pytest.approx(left + right, rel=1e-4)
        assert histogram.cdf(np.array([y])) == pytest.approx(cdf(y), abs=1e-5)
        slope = (cdf(y + 1e-6) - cdf(y - 1e-6)) / 2e-6
        assert np.exp(histogram.logpdf(np.array([y]))) == pytest.approx(slope, rel=1e-5)


@pytest.mark.usefixtures("tiny_weights")
def test_tabicls_quantiles_are_its_packages_own():
    from tabicl import TabICLRegressor

    X, y, _, _ = rows(60)
    model = TabICL(members=2, random_state=0).fit(X, y)
    plain = TabICLRegressor(2, allow_auto_download=False, device="cpu", random_state=0).fit(X, y)
    theirs = plain.predict(X, output_type="quantiles", alphas=[0.05, 0.5])
    ours = model.predict_distribution(X)
    np.testing.assert_allclose(np.array([ours.quantile(0.05), ours.quantile(0.5)]).T, theirs, 1e-4)


def test_weights_are_downloaded_only_where_that_is_allowed(monkeypatch):
    import huggingface_hub

    asked = []

    def download(repository, file, local_files_only=False, **options):
        if local_files_only:
            raise FileNotFoundError(file)
        asked.append(file)
        return file

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(UsageError, match="hf download Prior-Labs"):
        regbench.run("diabetes", "tabpfn", folds=1)
    with pytest.raises(UsageError, match="not on this machine"):
        TabICL().fit(*rows(30)[:2])
    with pytest.raises(UsageError, match="no file of weights"):
        regbench.run("diabetes", "tabicl(weights='lost.ckpt')", folds=1)
    assert (asked, Results().lookups) == ([], [])
    assert Checkpoint("a/b", "c.ckpt").find(None, download=True).name == asked.pop()


@pytest.mark.parametrize("model", ["realmlp", "anchor-moe(anchor='realmlp')"])
def test_without_its_extra_a_model_is_refused_before_any_work(model, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r'pip install "regbench\[pytabkit\]"'):
        regbench.run("diabetes", ["mean", model], folds=1)
    assert Results().lookups == []


def test_a_blend_weights_its_members_by_rows_that_they_have_not_seen():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 8))
    y = 50 + X.sum(axis=1) + rng.normal(size=600)
    members = [ExtraTrees(n_estimators=5, random_state=0), Linear(), Mean()]
    blend = Blend(members=members, folds=5, seed=0).fit(X, y)
    # On their own rows the trees are exact, and would take all the weight.
    assert blend.weights_[:2] == pytest.approx([0, 1], abs=0.12)
    assert np.std(y - blend.out_of_fold_) == pytest.approx(1, abs=0.15)
    assert np.std(blend.predict(X + 1) - (58 + X.sum(axis=1))) < 0.4


def devices_within(model):
    """The types of the devices that a pickle of the model would name."""
    found = set()

    class Finder(pickle.Pickler):
        def persistent_id(self, part):
            if isinstance(part, torch.Tensor | torch.device):
                found.add(getattr(part, "device", part).type)
                return "found"
            return None

    Finder(io.BytesIO()).dump(model)
    return found


@pytest.mark.filterwarnings("error:.*does nothing")
def test_all_of_a_fitted_tabm_changes_device():
    """PyTorch's `meta` device stands for the other one."""
    X, y, _, _ = rows(100)
    model = TabM(width=8, members=2, bins=4, epochs=1, random_state=0).fit(X, y)
    fitted = model.network_.alg_interface_
    assert devices_within(fitted) == {"cpu"}
    model._move(model.network_, "meta")
    assert devices_within(fitted) == {"meta"}
