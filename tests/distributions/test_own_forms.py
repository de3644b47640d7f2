import tracemalloc

import numpy as np
import pytest
import scoringrules
from scipy import integrate, stats

from regbench.core.empirical import Quantiles, Samples, ScaledSamples
from regbench.core.errors import ModelError
from regbench.core.mixture import GaussianMixture


def mixture(rows=50, components=6):
    rng = np.random.default_rng(0)
    shape = (rows, components)
    weights = rng.dirichlet(np.ones(components), rows)
    return GaussianMixture(weights, rng.normal(0, 3, shape), rng.uniform(0.1, 2, shape))


def integrated_crps(distribution, y, breaks=()):
    def gap(x):
        return (distribution.cdf(np.array([x]))[0] - (x >= y)) ** 2

    return integrate.quad(gap, -40, 40, points=[y, *breaks], limit=200)[0]


def test_mixture_scores_equal_scoringrules():
    m, y = mixture(), np.linspace(-4, 4, 50)
    parts = (m.means, m.stds, m.weights)
    np.testing.assert_allclose(m.crps(y), scoringrules.crps_mixnorm(y, *parts, backend="numpy"))
    np.testing.assert_allclose(-m.logpdf(y), scoringrules.logs_mixnorm(y, *parts, backend="numpy"))


@pytest.mark.parametrize("y", [-7.0, 0.3, 12.0])
def test_mixture_crps_equals_its_integral(y):
    m = mixture(rows=1)
    assert m.crps(np.array([y]))[0] == pytest.approx(integrated_crps(m, y))


def test_mixture_density_integrates_to_its_cdf_and_moments():
    m = mixture(rows=1)

    def moment(power, end=40):
        return integrate.quad(
            lambda x: x**power * np.exp(m.logpdf(np.array([x]))[0]), -40, end, limit=200
        )[0]

    assert moment(0, end=1.0) == pytest.approx(m.cdf(np.array([1.0]))[0])
    assert (moment(1), moment(2)) == pytest.approx((m.mean[0], m.std[0] ** 2 + m.mean[0] ** 2))


def test_nll_is_finite_far_into_the_tails_and_with_zero_weights():
    m = GaussianMixture([[1.0, 0.0]], [[0.0, 5e3]], [[0.05, 1.0]])
    assert m.logpdf(np.array([5e3]))[0] == pytest.approx(stats.norm.logpdf(5e3, 0, 0.05))


@pytest.mark.parametrize("level", [0.025, 0.5, 0.75])
@pytest.mark.parametrize("components", [1, 6])
def test_mixture_quantiles_invert_the_cdf(level, components):
    m = mixture(components=components)
    np.testing.assert_allclose(m.cdf(m.quantile(level)), level, atol=1e-9)


def test_crps_memory_is_linear_in_the_components():
    m = mixture(rows=100, components=200)
    tracemalloc.start()
    m.crps(np.zeros(100))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * m.means.nbytes


@pytest.mark.parametrize(
    ("parts", "fault"),
    [
        (([[0.5, 0.6]], [[0, 0]], 1), "sum to 1"),
        (([[1.5, -0.5]], [[0, 0]], 1), "non-negative"),
        ((1, [[0]], -1), "negative or zero"),
        ((1, [[np.nan]], 1), "NaN"),
        ((1, [0, 1], 1), "shape"),
        ((1, np.zeros((3, 1)), np.ones((4, 1))), "differ in shape"),
        ((1 / 2000, np.zeros((1, 2000)), 1), "thin"),
    ],
)
def test_a_malformed_mixture_is_refused(parts, fault):
    with pytest.raises(ModelError, match=fault):
        GaussianMixture(*parts)


@pytest.mark.parametrize("y", [-9.0, -1.0, 0.5, 1.0, 2.5, 30.0])
def test_the_crps_of_samples_equals_its_integral(y):
    samples = Samples([[1.0, -1.0, 4.0, 1.0]])
    assert samples.crps(np.array([y]))[0] == pytest.approx(integrated_crps(samples, y, [-1, 1, 4]))
    assert samples.logpdf(np.array([y])) is None


def test_scaled_samples_score_as_their_values_do():
    rng = np.random.default_rng(0)
    centres, scales, residuals = rng.normal(size=50), rng.uniform(0.1, 3, 50), rng.normal(size=30)
    scaled, y = ScaledSamples(centres, scales, residuals), rng.normal(0, 3, 50)
    plain = Samples(centres[:, None] + scales[:, None] * residuals)
    np.testing.assert_allclose(scaled.crps(y), plain.crps(y))
    np.testing.assert_allclose(scaled.cdf(y), plain.cdf(y))
    np.testing.assert_allclose(scaled.quantile(0.05), plain.quantile(0.05))
    assert (scaled.reaches(0.05), scaled.reaches(0.025)) == (True, False)
    assert "draws" not in vars(scaled)  # No score has built the whole table.
    np.testing.assert_allclose(scaled.draws, plain.draws)


@pytest.mark.parametrize("y", [-9.0, -1.0, 0.5, 1.0, 2.5, 30.0])
def test_quantile_crps_equals_its_integral(y):
    q = Quantiles([0.1, 0.3, 0.6, 0.9], [[-1.0, 1.0, 1.0, 4.0]])
    assert q.crps(np.array([y]))[0] == pytest.approx(integrated_crps(q, y, [-1, 1, 4]))


def test_many_quantiles_of_a_normal_score_as_the_normal_does():
    levels, y = np.linspace(0.001, 0.999, 999), np.array([0.4])
    q, normal = Quantiles(levels, [stats.norm.ppf(levels)]), GaussianMixture.normal([0], [1])
    assert q.crps(y) == pytest.approx(normal.crps(y), abs=1e-4)
    assert q.cdf(y) == pytest.approx(normal.cdf(y), abs=1e-4)
    assert q.quantile(0.95) == pytest.approx(normal.quantile(0.95), abs=1e-4)


def test_quantiles_reach_only_the_levels_between_their_own():
    q = Quantiles([0.05, 0.5, 0.95], [[-1.0, 0.0, 1.0]])
    levels = (0.025, 0.0499, 0.5 - 90 / 200, 0.25, 0.5 + 90 / 200, 0.975)
    assert [q.reaches(level) for level in levels] == [False, False, True, True, True, False]
    assert q.quantile(0.025) == [-1]
    assert Quantiles(np.float32([0.05, 0.95]), [[0, 1]]).reaches(0.95)


@pytest.mark.parametrize(("draws", "reached"), [(18, False), (19, True)])
def test_a_90_percent_interval_takes_19_draws(draws, reached):
    samples = Samples(np.arange(draws)[None])
    assert samples.reaches(0.5 - 90 / 200) is samples.reaches(0.5 + 90 / 200) is reached
    assert mixture().reaches(1e-9)
