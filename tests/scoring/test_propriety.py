"""No forecast's expected CRPS is below that of the true distribution.

Expectations are sums over the truth's values or quantiles, so nothing here is sampled.
"""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy import stats

from regbench import GaussianMixture, Histogram, Quantiles, Samples
from regbench.core.empirical import ScaledSamples
from regbench.core.errors import ModelError
from regbench.distributions import as_distribution
from regbench.distributions.closed_forms import FAMILIES
from regbench.distributions.tailed_histogram import TailedHistogram

ROWS = 100
LEVELS = (np.arange(ROWS) + 0.5) / ROWS
TRUTHS = [
    stats.norm.ppf(LEVELS),
    stats.t.ppf(LEVELS, 3),
    stats.expon.ppf(LEVELS),
    stats.uniform.ppf(LEVELS),
    stats.poisson.ppf(LEVELS, 1),
    np.where(LEVELS < 0.6, 0, stats.expon.ppf(LEVELS)),
]
"""Each truth gives the same probability to each of its `ROWS` values."""

places = st.floats(-2, 2)
scales = st.floats(0.1, 3)
shapes = st.floats(0.8, 5)
values = st.lists(places | st.sampled_from([-1e3, 0, 1, 1e3]), min_size=2, max_size=8)


def each_row(row):
    return np.tile(row, (ROWS, 1))


def shares(draw, count):
    weights = np.array(
        [1, *draw(st.lists(st.floats(0, 3), min_size=count - 1, max_size=count - 1))]
    )
    return each_row(weights / weights.sum())


@st.composite
def quantiles(draw):
    """They may cross, coincide, and leave wide gaps between their levels."""
    row = draw(values)
    levels = draw(st.sets(st.integers(0, 100), min_size=len(row), max_size=len(row)))
    return Quantiles(np.array(sorted(levels)) / 100, each_row(row))


@st.composite
def histograms(draw, kind):
    edges = draw(places) - 2 + np.cumsum(draw(st.lists(scales, min_size=4, max_size=7)))
    return kind(edges, shares(draw, len(edges) - 1))


@st.composite
def mixtures(draw):
    means = draw(values)
    return GaussianMixture(shares(draw, len(means)), means, [draw(scales) for _ in means])


@st.composite
def families(draw, name):
    family = getattr(stats, name)
    return family(*(draw(shapes) for _ in range(family.numargs)), draw(places), draw(scales))


def with_own_crps(frozen):
    return SimpleNamespace(cdf=lambda y: frozen.cdf(y), logpdf=frozen.logpdf, crps=np.zeros_like)


def subclass(kind, **methods):
    return type("Mine", (kind,), {"__module__": "mine", **methods})


def boasting(kind):
    return subclass(kind, crps=lambda self, y: np.zeros(len(y)))


FORECASTS = {
    "samples": values.map(each_row).map(Samples),
    "scaled samples": st.builds(
        lambda centre, scale, row: ScaledSamples(np.full(ROWS, centre), np.full(ROWS, scale), row),
        *(places, scales, values),
    ),
    "quantiles": quantiles(),
    "histogram": histograms(Histogram),
    "tailed histogram": histograms(TailedHistogram),
    "mixture": mixtures(),
    **{name: families(name) for name in [*FAMILIES, "gumbel_r"]},
    "random variable": st.builds(stats.Normal, mu=places, sigma=scales),
    "torch": st.builds(torch.distributions.Laplace, places, scales),
    "methods": families("logistic").map(with_own_crps),
    "subclass of samples": values.map(each_row).map(boasting(Samples)),
    "subclass of histogram": histograms(boasting(Histogram)),
}


def check_propriety(forecasts, expected_crps):
    @settings(
        max_examples=10, derandomize=True, database=None, deadline=None, phases=[Phase.generate]
    )
    @given(forecasts, st.sampled_from(TRUTHS))
    def check(forecast, truth):
        least = np.abs(truth[:, None] - truth).mean() / 2  # The truth's own expected CRPS.
        assert expected_crps(forecast, truth) >= least * (1 - 1e-6)

    check()


@pytest.mark.parametrize("kind", FORECASTS)
def test_no_forecast_beats_the_truth(kind):
    check_propriety(FORECASTS[kind], lambda x, truth: as_distribution(x, ROWS).crps(truth).mean())


def test_the_check_catches_the_estimator_for_independent_draws():
    def fair_crps(samples, truth):
        row, count = samples.draws[0], samples.count
        half_mean_gap = np.abs(row[:, None] - row).sum() / (2 * count * (count - 1))
        return np.abs(row[:, None] - truth).mean() - half_mean_gap

    with pytest.raises(AssertionError):
        check_propriety(FORECASTS["samples"], fair_crps)


@pytest.mark.parametrize("truth", TRUTHS)
def test_the_truth_attains_the_bound(truth):
    least = np.abs(truth[:, None] - truth).mean() / 2
    assert Samples(each_row(truth)).crps(truth).mean() == pytest.approx(least)


def test_a_subclass_cannot_claim_a_density_that_its_cdf_lacks():
    inflated = subclass(GaussianMixture, logpdf=lambda self, y: np.full(len(y), 9.0))
    with pytest.raises(ModelError, match="logpdf is not the log of its cdf's slope"):
        as_distribution(inflated.normal(np.zeros(5), 1), 5)


def test_a_survival_function_must_agree_with_the_cdf():
    halved = subclass(type(stats.logistic), _sf=lambda self, x: stats.logistic.sf(x) / 2)
    with pytest.raises(ModelError, match="survival function is not 1 minus its cdf"):
        as_distribution(halved(name="halved")(), 5).crps(np.zeros(5))
