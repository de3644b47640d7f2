import numpy as np
import pytest
import scoringrules as sr
from scipy import integrate, stats

from regbench.core.errors import ModelError
from regbench.distributions import as_distribution

Y = np.array([0.1, 0.45, 0.9])
LOC, SCALE, SHAPE = np.array([-1, 0.2, 0.5]), np.array([2.5, 0.3, 1]), np.array([1.5, 3, 20])


@pytest.mark.parametrize(
    ("frozen", "score", "arguments"),
    [
        (stats.norm(LOC, SCALE), sr.crps_normal, (LOC, SCALE)),
        (stats.t(SHAPE, LOC, scale=SCALE), sr.crps_t, (SHAPE, LOC, SCALE)),
        (stats.laplace(LOC, SCALE), sr.crps_laplace, (LOC, SCALE)),
        (stats.logistic(LOC, SCALE), sr.crps_logistic, (LOC, SCALE)),
        (stats.uniform(LOC, SCALE), sr.crps_uniform, (LOC, LOC + SCALE)),
        (stats.expon(scale=SCALE), sr.crps_exponential, (1 / SCALE,)),
        (stats.gamma(a=SHAPE, scale=SCALE), sr.crps_gamma, (SHAPE, 1 / SCALE)),
        (stats.lognorm(SCALE, 0, np.exp(LOC)), sr.crps_lognormal, (LOC, SCALE)),
        (stats.beta(b=SCALE, a=SHAPE), sr.crps_beta, (SHAPE, SCALE)),
        (stats.genextreme(-0.2, LOC, SCALE), sr.crps_gev, (np.full(3, 0.2), LOC, SCALE)),
        (stats.genpareto(0.3, LOC - 1, SCALE), sr.crps_gpd, (0.3, LOC - 1, SCALE)),
        (stats.fisk(SHAPE, 0, np.exp(LOC)), sr.crps_loglogistic, (LOC, 1 / SHAPE)),
        (stats.loglaplace(SHAPE, 0, np.exp(LOC)), sr.crps_loglaplace, (LOC, 1 / SHAPE)),
        (stats.truncnorm(0, 2), sr.crps_tnormal, (0.0, 1.0, 0.0, 2.0)),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_a_frozen_distribution_scores_as_in_scoringrules(frozen, score, arguments):
    ours = as_distribution(frozen, 3)
    np.testing.assert_allclose(ours.crps(Y), score(Y, *arguments, backend="numpy"), rtol=1e-7)
    np.testing.assert_array_equal(ours.logpdf(Y), frozen.logpdf(Y))
    np.testing.assert_array_equal(ours.cdf(Y), frozen.cdf(Y))
    np.testing.assert_array_equal(ours.quantile(0.05), frozen.ppf(0.05))


@pytest.mark.parametrize(
    "frozen",
    [
        stats.cauchy(),
        stats.t(0.8),
        stats.t(1),
        stats.t(1 + 1e-7),
        stats.t(1e6),
        stats.skewnorm(-3, 1, 2),
        stats.skewnorm(0.5),
        stats.skewnorm(20),
    ],
)
def test_closed_forms_that_scoringrules_lacks_equal_their_integrals(frozen):
    left, _ = integrate.quad(lambda x: frozen.cdf(x) ** 2, -np.inf, 0.7)
    right, _ = integrate.quad(lambda x: frozen.sf(x) ** 2, 0.7, np.inf)
    assert as_distribution(frozen, 1).crps(np.array([0.7]))[0] == pytest.approx(left + right)


@pytest.mark.skipif(not hasattr(stats, "Normal"), reason="needs SciPy 1.15")
def test_the_newer_distributions_score_as_the_frozen_ones():
    pairs = [
        (stats.Normal(mu=LOC, sigma=SCALE), stats.norm(LOC, SCALE)),
        (stats.Normal() * SCALE + LOC, stats.norm(LOC, SCALE)),
        (stats.exp(stats.Normal(mu=0, sigma=SCALE[:, None])), stats.lognorm(SCALE)),
        (stats.make_distribution(stats.gamma)(a=SHAPE), stats.gamma(SHAPE)),
        (stats.Mixture([stats.Uniform(a=0, b=1), stats.Uniform(a=1, b=2)]), stats.uniform(0, 2)),
    ]
    for variable, frozen in pairs:
        new, old = as_distribution(variable, 3), as_distribution(frozen, 3)
        np.testing.assert_allclose(new.crps(Y), old.crps(Y), rtol=1e-6)
        np.testing.assert_allclose(new.logpdf(Y), old.logpdf(Y))
        np.testing.assert_allclose(new.quantile(0.9), old.quantile(0.9))
    with pytest.raises(ModelError, match="scale is NaN"):
        as_distribution(stats.Normal(mu=LOC, sigma=[1, 1, -1]), 3)


@pytest.mark.skipif(not hasattr(stats, "Binomial"), reason="needs SciPy 1.16")
def test_a_newer_discrete_distribution_is_refused_though_it_has_a_logpdf():
    with pytest.raises(ModelError, match="discrete"):
        as_distribution(stats.Binomial(n=5, p=0.5), 3)


@pytest.mark.parametrize("family", [stats.norm, stats.gumbel_r])
def test_parameters_in_columns_give_one_score_for_each_row(family):
    column = as_distribution(family(LOC[:, None], SCALE[:, None]), 3)
    vector = as_distribution(family(LOC, SCALE), 3)
    for method, argument in (("crps", Y), ("logpdf", Y), ("cdf", Y), ("quantile", 0.2)):
        expected = getattr(vector, method)(argument)
        np.testing.assert_array_equal(getattr(column, method)(argument), expected, strict=True)


def test_a_family_of_the_users_own_is_not_taken_for_its_namesake():
    class Triangle(stats.rv_continuous):
        def _cdf(self, x):
            return x**2

    own = as_distribution(Triangle(a=0, b=1, name="uniform")(), 3)
    np.testing.assert_allclose(own.crps(Y), as_distribution(stats.beta(2, 1), 3).crps(Y))


def test_a_family_of_the_users_own_needs_its_densitys_constant():
    class Unnormalised(stats.rv_continuous):
        def _cdf(self, x):
            return stats.norm.cdf(x)

        def _pdf(self, x):
            return np.exp(-(x**2) / 2)

    with pytest.raises(ModelError, match=r"off by \+0.919"):
        as_distribution(Unnormalised()(), 3)


def test_a_target_outside_the_support_has_no_density_and_a_finite_crps():
    ours, y = as_distribution(stats.expon(), 1), np.array([-2.0])
    assert (ours.logpdf(y)[0], ours.crps(y)[0]) == (-np.inf, 2.5)


def test_an_infinite_density_is_no_perfect_score():
    with pytest.raises(ModelError, match="density is infinite at the target in 1 of 2"):
        as_distribution(stats.gamma(0.5), 2).logpdf(np.array([0.0, 1.0]))


@pytest.mark.parametrize(
    ("predicted", "fault"),
    [
        (stats.norm(LOC[:, None], SCALE), r"\(3, 3\).*a column and another a vector"),
        (stats.norm(LOC[:2]), "has 2 rows, not 3"),
        (stats.norm(LOC[:1]), "has 1 rows, not 3"),
        (stats.norm(LOC[:2], SCALE), "differ in shape"),
        (stats.norm([0, 0, np.nan]), "NaN"),
        (stats.norm(0, [1, 0, 1]), "negative or zero"),
        (stats.t([3, -1, 3]), "NaN in 1 of 3"),
        (stats.gumbel_r(0, -SCALE), "out of range"),
        (stats.poisson(SCALE), "discrete"),
        (stats.multivariate_normal(LOC), "multivariate"),
        (stats.norm, r"call stats.norm\("),
    ],
)
def test_a_fault_is_named(predicted, fault):
    with pytest.raises(ModelError, match=fault):
        as_distribution(predicted, 3)
