import pickle

import numpy as np
import pytest
import torch
from scipy.stats import norm, trim_mean
from sklearn.utils.estimator_checks import check_estimator

from regbench.core.errors import ModelError, UsageError
from regbench.models.base import Rows
from regbench.models.linear import Linear
from regbench.models.probabilistic.anchor_moe.anchors import cross_fit
from regbench.models.probabilistic.anchor_moe.boosting import Boosting
from regbench.models.probabilistic.anchor_moe.estimators import AnchorMoE, CrossFitAnchorMoE

QUICK = {"anchor_stages": 60, "epochs": 8, "width": 8, "experts": 3, "random_state": 0}
both_recipes = pytest.mark.parametrize("recipe", [AnchorMoE, CrossFitAnchorMoE])


def varying_noise(rows, seed=0):
    """Features, targets, and the NLL of the true density."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, size=(rows, 2))
    mean, std = 2 * X[:, 1], 0.3 * np.exp(1.5 * X[:, 0])
    y = rng.normal(mean, std)
    return X, y, -norm.logpdf(y, mean, std).mean()


def two_modes(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, size=(rows, 2))
    y = rng.normal(X[:, 0] + rng.choice([-1, 1], size=rows), 0.2)
    density = norm.pdf(y, X[:, 0] - 1, 0.2) + norm.pdf(y, X[:, 0] + 1, 0.2)
    return X, y, -np.log(density / 2).mean()


def nll(prediction, y):
    return -prediction.distribution.logpdf(y).mean()


@pytest.fixture(scope="module")
def rows():
    return Rows(*varying_noise(200)[:2])


def excess_nlls(recipe, draw, seed, **settings):
    """New rows' NLLs under the mixture and under its anchor alone, less the truth's mean NLL."""
    X, y, _ = draw(1000, seed=2 * seed)
    X_new, y_new, truth = draw(3000, seed=2 * seed + 1)
    outputs = recipe(patience=30, random_state=seed, **settings).fit(X, y).predict_outputs(X_new)
    return [-outputs[name].distribution.logpdf(y_new) - truth for name in ("mixture", "anchor")]


@pytest.mark.parametrize(
    ("recipe", "anchor"), [(AnchorMoE, "linear"), (CrossFitAnchorMoE, "boosting")]
)
@pytest.mark.parametrize("draw", [varying_noise, two_modes])
def test_experts_clearly_beat_an_anchor_that_has_not_memorised_their_rows(recipe, anchor, draw):
    mixture, alone = excess_nlls(recipe, draw, seed=0, anchor=anchor)
    assert 0 < mixture.mean() < alone.mean() - 0.3


@pytest.mark.parametrize("draw", [varying_noise, two_modes])
def test_the_papers_recipe_mostly_beats_its_anchor_apart_from_the_extreme_rows(draw):
    # One fit can lose, even without those rows: docs/models/anchor-moe.md says why.
    fits = (excess_nlls(AnchorMoE, draw, seed) for seed in range(3))
    gains = [trim_mean(alone - mixture, 0.05) for mixture, alone in fits]
    assert np.median(gains) > 0.2


@both_recipes
def test_scikit_learn_accepts_it(recipe):
    check_estimator(recipe(**QUICK), on_skip=None)


@both_recipes
def test_a_seed_decides_the_fit_and_a_pickle_keeps_it(recipe, rows):
    state = torch.get_rng_state()
    first, again, other = (
        recipe(**QUICK | {"random_state": seed}).fit(*rows) for seed in (0, 0, 1)
    )
    assert torch.equal(state, torch.get_rng_state())
    restored = pickle.loads(pickle.dumps(again))
    np.testing.assert_array_equal(first.predict(rows.X), restored.predict(rows.X))
    assert not np.allclose(first.predict(rows.X), other.predict(rows.X))


@both_recipes
@pytest.mark.parametrize("scale", [2.0**30, 2.0**-30])
def test_predictions_follow_the_targets_units(recipe, scale, rows):
    X = np.column_stack([rows.X, rows.X[:, 0], np.ones(200)])[:30]
    y = rows.y[:30]
    unit = recipe(**QUICK).fit(X, y).predict_outputs(X)
    scaled = recipe(**QUICK).fit(X, scale * y).predict_outputs(X)
    for name in ("mixture", "anchor"):
        np.testing.assert_allclose(scaled[name].point / scale, unit[name].point, rtol=1e-6)
        assert nll(scaled[name], scale * y) == pytest.approx(nll(unit[name], y) + np.log(scale))


@both_recipes
def test_a_constant_target_gets_a_density(recipe, rows):
    y = np.full(200, 7.0)
    for output in recipe(**QUICK).fit(rows.X, y).predict_outputs(rows.X).values():
        np.testing.assert_allclose(output.point, 7, rtol=1e-4)
        assert np.isfinite(nll(output, y))


def test_calibration_moves_the_point_forecast_and_not_the_density(rows):
    model = AnchorMoE(**QUICK).fit(*rows)
    output = model.predict_outputs(rows.X)["mixture"]
    line = (
        model.calibration_.coef_.item() * output.distribution.mean + model.calibration_.intercept_
    )
    np.testing.assert_allclose(output.point, line)
    np.testing.assert_array_equal(output.point, model.predict(rows.X))
    assert not np.allclose(output.point, output.distribution.mean)

    output = AnchorMoE(**QUICK, calibration=False).fit(*rows).predict_outputs(rows.X)["mixture"]
    np.testing.assert_array_equal(output.point, output.distribution.mean)


def test_a_registered_anchor_is_scored_alone_with_its_validation_spread(rows):
    train, (X, y) = rows.take(np.arange(150)), rows.take(np.arange(150, 200))
    model = AnchorMoE(**QUICK, anchor="linear", calibration=False).fit(*train, X, y)
    alone, expected = model.predict_outputs(X)["anchor"], Linear().fit(*train).predict(X)
    assert alone.from_residuals
    np.testing.assert_allclose(alone.point, expected)
    np.testing.assert_allclose(alone.distribution.std, np.sqrt(np.mean((y - expected) ** 2)))
    assert list(model.refit_settings()) == ["epochs"]


def test_anchor_coupling_centres_every_component_on_the_anchor(rows):
    outputs = AnchorMoE(**QUICK, coupling="anchor").fit(*rows).predict_outputs(rows.X)
    offsets = outputs["mixture"].distribution.means - outputs["anchor"].point[:, None]
    np.testing.assert_array_equal(offsets, np.zeros((200, 6)))


@pytest.mark.parametrize(
    ("settings", "outputs"),
    [
        ({"anchor": "none"}, ["mixture"]),
        ({"anchor": "linear", "coupling": "free"}, ["mixture", "anchor"]),
    ],
)
def test_free_means_learn_the_trend_themselves(settings, outputs):
    rows = Rows(*varying_noise(2000)[:2])
    model = AnchorMoE(**QUICK | settings | {"epochs": 80, "learning_rate": 0.01}).fit(*rows)
    assert list(model.predict_outputs(rows.X)) == outputs
    error = model.predict_distribution(rows.X).mean - 2 * rows.X[:, 1]
    assert np.sqrt(np.mean(error**2)) < 0.3


def test_patience_that_outlasts_the_best_epoch_changes_nothing(rows):
    settings = QUICK | {"epochs": 150, "width": 64, "learning_rate": 0.01}
    full = AnchorMoE(**settings).fit(*rows)
    assert 2 * full.best_epoch_ < 150, "patience should end the search"
    patient = AnchorMoE(**settings, patience=full.best_epoch_).fit(*rows)
    np.testing.assert_array_equal(patient.predict(rows.X), full.predict(rows.X))


def test_too_little_patience_can_miss_the_best_epoch(rows):
    def best_epoch(seed, patience):
        settings = QUICK | {"epochs": 60, "width": 64, "learning_rate": 0.01, "random_state": seed}
        return AnchorMoE(**settings, patience=patience).fit(*rows).best_epoch_

    assert any(best_epoch(seed, 1) < best_epoch(seed, None) for seed in range(8))


def test_trained_fraction_shows_the_fit_on_its_way(rows):
    models = [
        AnchorMoE(**QUICK | {"epochs": 60}, anchor="none", trained_fraction=fraction).fit(*rows)
        for fraction in (0, 1 / 3, 2 / 3, 1)
    ]
    losses = [nll(model.predict_outputs(rows.X)["mixture"], rows.y) for model in models]
    assert (np.diff(losses) < 0).all()


@pytest.mark.parametrize(
    ("latent_dim", "experts", "width", "published"),
    [(2, 1, 4, 94), (4, 3, 8, 574), (8, 6, 16, 2972)],
)
def test_parameter_counts_are_those_of_the_papers_table_8(latent_dim, experts, width, published):
    sizes = {"latent_dim": latent_dim, "experts": experts, "width": width, "components": 1}
    assert AnchorMoE(**sizes, active_experts=1, router=False).parameter_count(8) == published


def test_out_of_fold_anchors_cannot_memorise_noise():
    rng = np.random.default_rng(0)
    noise = Rows(rng.normal(size=(800, 3)), rng.normal(size=800))
    fits, rows = cross_fit(Boosting(stages=30, max_depth=10, random_state=0), noise, 5, seed=0)
    in_sample = np.mean([fit.predict(noise.X) for fit in fits], axis=0)
    assert np.corrcoef(rows.X[:, -1], noise.y)[0, 1] < 0.2
    assert np.corrcoef(in_sample, noise.y)[0, 1] > 0.4


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (AnchorMoE(anchor="bosting"), "Did you mean 'boosting'"),
        (AnchorMoE(anchor="anchor-moe"), "must be a point model"),
        (AnchorMoE(anchor="none", coupling="anchor"), "needs an anchor"),
        (AnchorMoE(experts=1), "active_experts=2 exceeds experts=1"),
        (AnchorMoE(min_std=2.0), "must be below max_std"),
        (AnchorMoE(anchor_depth=30), "anchor_depth=30"),
        (CrossFitAnchorMoE(anchor="none"), "Use anchor-moe"),
        (CrossFitAnchorMoE(anchor_folds=1), "anchor_folds=1"),
    ],
    ids=str,
)
def test_invalid_settings_are_refused(model, message):
    with pytest.raises(UsageError, match=message):
        model.check_settings()


@both_recipes
def test_failures_name_their_cause(recipe, rows):
    with pytest.raises(ModelError, match="needs 10 rows"):
        recipe(**QUICK).fit(*rows.take(np.arange(9)))
    with pytest.raises(ModelError, match="lower learning_rate"):
        recipe(**QUICK, learning_rate=1e20).fit(*rows)
