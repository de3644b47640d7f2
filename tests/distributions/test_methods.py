"""Objects that have only `logpdf` and `cdf`, and so the quadrature and the bisection."""

import subprocess
import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import special, stats

from regbench import GaussianMixture, Histogram
from regbench.core.errors import ModelError
from regbench.distributions import as_distribution, infinite_crps_reason

Y = np.array([-30.0, -1.0, 0.0, 0.4, 2.5, 1e4])
ACCURACY = 1e-6


def bare(source, **methods):
    """Hides all but two methods, and whose they are."""
    own = {"cdf": lambda x: source.cdf(x), "logpdf": lambda x: source.logpdf(x)}
    return SimpleNamespace(**own | methods)


def crps(predicted, y=Y):
    return as_distribution(predicted, len(y)).crps(y)


@pytest.mark.parametrize(
    "frozen",
    [
        stats.norm(1, 2),
        stats.norm(1e4, 1e-5),
        stats.norm(0, 1e12),
        stats.laplace(0.3),
        stats.uniform(-2, 3),
        stats.beta(0.3, 0.5),
        stats.gamma(0.2),
        stats.lognorm(3),
        stats.cauchy(),
        stats.t([0.6, 0.75, 1.01, 2, 5, 1000]),
    ],
    ids=lambda frozen: f"{frozen.dist.name}{frozen.args}",
)
def test_quadrature_equals_the_closed_form(frozen):
    np.testing.assert_allclose(crps(bare(frozen)), crps(frozen), rtol=ACCURACY)


@pytest.mark.parametrize("seed", range(10))
def test_quadrature_finds_narrow_distant_and_light_modes(seed):
    rng, shape = np.random.default_rng(seed), (40, 5)
    means = rng.normal(size=shape) * 10 ** rng.uniform(-1, 4, shape)
    weights = rng.dirichlet(np.full(5, 0.2), 40)
    mixture = GaussianMixture(weights, means, 10 ** rng.uniform(-3, 2, shape))
    y = means[:, 0] + rng.normal(size=40)
    np.testing.assert_allclose(crps(bare(mixture), y), mixture.crps(y), rtol=ACCURACY)


def test_quadrature_passes_the_kinks_of_a_histogram():
    masses = np.random.default_rng(0).dirichlet(np.ones(30), len(Y))
    histogram = Histogram(np.linspace(-3, 3, 31), masses)
    np.testing.assert_allclose(crps(bare(histogram)), histogram.crps(Y), rtol=ACCURACY)


def test_crps_is_infinite_in_just_the_rows_whose_tails_are_too_heavy():
    frozen = stats.t([0.1, 0.3, 0.5, 0.52, 1, 3])
    np.testing.assert_array_equal(np.isposinf(crps(frozen)), [True] * 3 + [False] * 3)
    np.testing.assert_allclose(crps(bare(frozen)), crps(frozen), rtol=1e-4)
    assert np.isposinf(crps(stats.levy())).all()
    assert np.isposinf(crps(stats.levy_l())).all()


@pytest.mark.parametrize("wrap", [bare, lambda frozen: frozen], ids=["quadrature", "closed form"])
def test_an_infinite_crps_has_a_reason(wrap):
    heavy, light = (as_distribution(wrap(stats.t([df, df, 3, 3, 3, 3])), 6) for df in (0.4, 1))
    assert "2 of 6 rows: a predicted tail" in infinite_crps_reason(heavy, heavy.crps(Y))
    assert infinite_crps_reason(light, light.crps(Y)) is None


def test_an_overflow_is_not_blamed_on_a_tail():
    with pytest.raises(ModelError, match="overflows"):
        crps(stats.laplace(0, 1e-306))
    narrow = GaussianMixture.normal(np.full(6, 1e308), 1)
    with np.errstate(over="ignore"):
        overflowed = narrow.crps(np.full(6, -1e308))
    assert np.isposinf(overflowed).all()
    assert infinite_crps_reason(narrow, overflowed) is None


@pytest.mark.parametrize(
    "cdf",
    [
        lambda x: special.ndtr((x.astype(np.float32) - 1) / 2),
        lambda x: special.ndtr((x - 1) / 2) * (1 - 2e-7),
        lambda x: special.ndtr((x - 1) / 2) * (1 + 2e-7),
    ],
    ids=["float32", "short of 1", "beyond 1"],
)
def test_rounding_in_a_cdf_is_neither_a_fault_nor_a_heavy_tail(cdf):
    normal = stats.norm(1, 2)
    np.testing.assert_allclose(crps(bare(normal, cdf=cdf)), crps(normal), rtol=1e-5)


def test_memory_is_linear_in_the_rows_even_with_parameters_in_a_column():
    y = np.linspace(-3, 3, 3000)
    predicted = bare(stats.logistic(np.ones((len(y), 1))))
    tracemalloc.start()
    ours = crps(predicted, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150 * y.nbytes
    np.testing.assert_allclose(ours, crps(stats.logistic(1), y), rtol=ACCURACY)


@pytest.mark.parametrize("level", [0.001, 0.5, 0.975])
def test_bisection_equals_the_inverse_cdf(level):
    loc, scale = np.array([0, 1e9, -5, 0]), np.array([1, 1e3, 0.01, 1e-9])
    frozen = stats.t(2, loc, scale)
    ours = as_distribution(bare(frozen), 4).quantile(level)
    np.testing.assert_allclose((ours - loc) / scale, stats.t(2).ppf(level), atol=1e-7)


def test_an_objects_own_quantiles_and_crps_cannot_flatter_it():
    normal = stats.norm(Y, 50)
    standardised = {"ppf": stats.norm(Y).ppf, "crps": GaussianMixture.normal(Y, 1).crps}
    distribution = as_distribution(bare(normal, **standardised), len(Y))
    np.testing.assert_allclose(distribution.quantile(0.9), normal.ppf(0.9))
    np.testing.assert_allclose(distribution.crps(Y), crps(normal), rtol=ACCURACY)
    np.testing.assert_array_equal(distribution.logpdf(Y + 1), normal.logpdf(Y + 1))
    assert distribution.reaches(1e-6)


def test_a_method_that_changes_its_input_cannot_change_the_targets():
    def cdf(x):
        x -= 1
        return special.ndtr(x)

    y = Y.copy()
    as_distribution(bare(stats.norm(1), cdf=cdf), len(y)).cdf(y)
    np.testing.assert_array_equal(y, Y)


NORMAL = stats.norm()


@pytest.mark.parametrize(
    ("predicted", "fault"),
    [
        ([NORMAL] * 6, "one object for all rows.*not list"),
        (SimpleNamespace(logpdf=NORMAL.logpdf), "has no `cdf`"),
        (SimpleNamespace(cdf=NORMAL.cdf), "has no `logpdf`"),
        (SimpleNamespace(cdf=NORMAL.cdf, logpmf=NORMAL.logpdf), "discrete"),
        (bare(stats.norm(np.zeros(4))), "fails on an array of 6 rows"),
        (bare(stats.norm(np.zeros((6, 1)), np.ones(6))), r"shape \(6, 6\)"),
        (bare(NORMAL, logpdf=lambda x: NORMAL.logpdf(x).sum()), r"logpdf has the shape \(\)"),
        (bare(stats.norm([0, 0, 0, 0, 0, np.nan])), "NaN in 1 of 6 rows"),
        (bare(NORMAL, cdf=NORMAL.sf), "cdf falls"),
        (bare(NORMAL, cdf=lambda x: NORMAL.cdf(x) - 0.1 * (x > 3)), "cdf falls"),
        (bare(NORMAL, cdf=lambda x: 2 * NORMAL.cdf(x)), "not between 0 and 1"),
        (bare(NORMAL, cdf=lambda x: NORMAL.cdf(x) / 2), "never crosses"),
        (bare(NORMAL, cdf=lambda x: NORMAL.cdf(x).clip(0, 0.9)), "stops 0.1 short"),
        (bare(NORMAL, cdf=lambda x: 1.0 * (x >= 2)), "single value"),
        (bare(NORMAL, logpdf=lambda x: -(x**2) / 2), r"off by \+0.919"),
        (bare(stats.norm(0, 50), logpdf=lambda x: NORMAL.logpdf(x / 50)), "own units"),
        (bare(stats.poisson(9), logpdf=stats.poisson(9).logpmf), "one continuous"),
    ],
)
def test_a_fault_is_named(predicted, fault):
    with pytest.raises(ModelError, match=fault):
        crps(predicted)


def test_no_library_is_imported_for_an_object_that_is_not_its_own():
    script = """
import sys, types, numpy as np
from regbench.models.adapter import as_distribution
own = types.SimpleNamespace(
    cdf=lambda x: (1 + np.tanh(x / 2)) / 2, logpdf=lambda x: -x - 2 * np.logaddexp(0, -x)
)
as_distribution(own, 2).crps(np.zeros(2))
print(sorted({"torch", "ngboost", "scipy.stats", "sklearn"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
