"""MC dropout, deep ensembles and concrete dropout."""

from itertools import count

import numpy as np
import pytest
from scipy.special import logit
from sklearn.base import clone

from regbench.core.errors import UsageError
from regbench.core.mixture import GaussianMixture
from regbench.models.base import Rows
from regbench.models.engine.network import Network, weight_count
from regbench.models.neural.squared_error import SquaredErrorHead
from regbench.models.probabilistic.concrete_dropout import ConcreteDropout
from regbench.models.probabilistic.concrete_dropout_engine import (
    CompiledConcreteEngine,
    concrete_masks,
)
from regbench.models.probabilistic.concrete_dropout_torch import TorchConcreteEngine
from regbench.models.probabilistic.deep_ensemble import DeepEnsemble
from regbench.models.probabilistic.deep_ensemble_head import NormalHead
from regbench.models.probabilistic.dropout_passes import (
    mixture_nll,
    pass_outputs,
    stratified_uniforms,
)
from regbench.models.probabilistic.mc_dropout import MCDropout

NOISE = 20


def network(outputs=1, **rest):
    widths = (3, 13, 8, outputs)
    return Network(widths, np.random.default_rng(1).normal(0, 0.3, weight_count(widths)), **rest)


def line(rows, seed=0, noise=lambda x: NOISE):
    """One useful feature and one idle, in units far from standard."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (rows, 2))
    return X, 500 + 100 * X[:, 0] + noise(X[:, 0]) * rng.normal(size=rows)


class TestPasses:
    def test_a_pass_is_the_network_with_its_masks_folded_into_the_weights(self):
        rng, whole = np.random.default_rng(0), network()
        X, masks = rng.normal(size=(900, 3)), stratified_uniforms(whole, 7, rng)
        for number, outputs in enumerate(pass_outputs(whole, masks, X).T):
            thinned = network()
            for (matrix, _), mask in zip(thinned.layers(), masks, strict=True):
                matrix *= mask[number]
            np.testing.assert_allclose(outputs, thinned(X)[:, 0])

    def test_each_unit_is_dropped_in_its_due_share_and_independently(self):
        dropped = np.hstack(stratified_uniforms(network(), 1000, np.random.default_rng(0))) < 0.2
        assert set(dropped.sum(axis=0)) == {200}
        assert np.abs(np.triu(np.corrcoef(dropped.T), 1)).max() < 0.15

    def test_the_likelihood_is_the_mixtures_even_far_into_the_tail(self):
        means, y = np.random.default_rng(0).normal(size=(3, 20)), np.array([0, 1, 500])
        expected = -GaussianMixture(1 / 20, means, 0.3).logpdf(y)
        assert mixture_nll(means, y, 0.3) == pytest.approx(expected.sum(), rel=1e-12)


class TestMCDropout:
    def test_steps_equal_autograd(self, assert_engines_agree):
        assert_engines_agree(network(dropout=0.1, input_dropout=0.1), SquaredErrorHead(), l2=0.01)

    @pytest.mark.parametrize("tau", [None, [0.1 / NOISE**2, 1 / NOISE**2, 10 / NOISE**2]])
    def test_tau_is_the_precision_of_the_noise_in_original_units(self, tau):
        model = MCDropout(tau=tau, dropout=0.005, random_state=0).fit(*line(600), *line(600, 1))
        assert model.tau_**-0.5 == pytest.approx(NOISE, rel=0.15)
        refit = clone(model).set_params(**model.refit_settings()).fit(*line(600))
        np.testing.assert_allclose(refit.predict_distribution([[0, 0]]).stds, model.tau_**-0.5)

    @pytest.mark.parametrize("engine", ["compiled", "torch"])
    def test_the_passes_disagree_more_away_from_the_data(self, engine):
        model = MCDropout(epochs=60, engine=engine, random_state=0).fit(*line(300))
        near, far = model.predict_distribution([[0.2, 0], [8, 0]]).means.std(axis=1)
        assert far > 3 * near > 0

    @pytest.mark.parametrize("settings", [{"tau": []}, {"tau": [1.0, 0.0]}, {"passes": 5000}])
    def test_refuses(self, settings):
        with pytest.raises(UsageError, match=next(iter(settings))):
            MCDropout(**settings).fit(*line(30))


class TestDeepEnsemble:
    def test_steps_equal_autograd(self, assert_engines_agree):
        assert_engines_agree(network(outputs=2), NormalHead())

    def test_predicts_one_normal_with_the_moments_of_members_that_differ(self):
        model, (X, _) = DeepEnsemble(epochs=5, random_state=0).fit(*line(200)), line(9, 1)
        members, normal = model.predict_members(X), model.predict_distribution(X)
        assert (members.means.shape, normal.means.shape) == ((9, 5), (9, 1))
        assert len(set(members.means[0])) == 5
        mean = members.means.mean(axis=1)
        variance = (members.stds**2 + members.means**2).mean(axis=1) - mean**2
        np.testing.assert_allclose([normal.mean, normal.std**2], [mean, variance])

    @pytest.mark.parametrize("engine", ["compiled", "torch"])
    def test_finds_a_spread_that_varies(self, engine):
        model = DeepEnsemble(members=2, learning_rate=0.003, engine=engine, random_state=0)
        model.fit(*line(2000, noise=lambda x: 20 + 15 * x))
        spread = model.predict_distribution([[-0.7, 0], [0.7, 0]]).std
        np.testing.assert_allclose(spread, [9.5, 30.5], rtol=0.2)


class TestConcreteDropout:
    def test_a_refit_does_not_keep_a_wild_last_epoch(self, monkeypatch):
        X, y = line(200)
        step, steps = CompiledConcreteEngine.step, count(1)

        def wild_at_the_end(engine, rows):
            step(engine, rows)
            if next(steps) == 40 * 10:
                engine._parameters *= 3

        monkeypatch.setattr(CompiledConcreteEngine, "step", wild_at_the_end)
        settings = {"epochs": 40, "learning_rate": 0.01, "validation_fraction": 0}
        refit = ConcreteDropout(**settings, random_state=0).fit(X, y)
        assert next(steps) == 40 * 10 + 1
        assert 20 < refit.best_epoch_ < 40
        assert np.std(refit.predict(X) - y) < 1.5 * NOISE

    HEAD = np.array([*logit([0.1, 0.4, 0.02]), -0.5])

    @pytest.mark.parametrize("length_scale", [0, 2])
    def test_steps_equal_autograd(self, length_scale):
        rows = Rows(*np.hsplit(np.random.default_rng(0).normal(size=(100, 4)), [3]))
        rows = Rows(rows.X, rows.y[:, 0])
        compiled, plain = (
            engine(
                network(head=self.HEAD), rows, rows, length_scale, 0.01, np.random.default_rng(1)
            )
            for engine in (CompiledConcreteEngine, TorchConcreteEngine)
        )
        for batch in 2 * np.split(np.arange(100), [20, 65, 99]):
            # Adam magnifies the rounding of a gradient near zero, so each step starts level.
            compiled._parameters[:] = plain._copy_parameters()
            compiled.step(batch)
            plain.step(batch)
            np.testing.assert_allclose(compiled.gradient(), plain.gradient(), 1e-3, 1e-5)
            assert compiled.validation_error() == pytest.approx(plain.validation_error(), 1e-4)

    def test_the_masks_drop_at_each_layers_rate_and_keep_the_mean(self):
        relaxed = network(head=self.HEAD)
        uniforms = stratified_uniforms(relaxed, 1000, np.random.default_rng(0))
        for mask, rate in zip(concrete_masks(relaxed, uniforms), [0.1, 0.4, 0.02], strict=True):
            assert np.mean(mask * (1 - rate) < 0.5) == pytest.approx(rate, abs=0.001)
            assert mask.mean() == pytest.approx(1, abs=0.005)

    def test_learns_the_noise_and_drops_less_the_more_rows_it_has(self):
        few, many = (
            ConcreteDropout(epochs=200_000 // rows, validation_fraction=0, random_state=0)
            for rows in (100, 4000)
        )
        few.fit(*line(100))
        many.fit(*line(4000))
        assert many.noise_std_ == pytest.approx(NOISE, rel=0.1)
        assert many.dropout_[0] < 0.02
        assert many.dropout_[1:].mean() < few.dropout_[1:].mean()

    def test_both_engines_give_the_same_model(self):
        compiled, plain = (
            ConcreteDropout(epochs=3, engine=engine, random_state=0).fit(*line(100))
            for engine in ("compiled", "torch")
        )
        np.testing.assert_allclose(compiled.predict(line(9)[0]), plain.predict(line(9)[0]), 1e-4)
