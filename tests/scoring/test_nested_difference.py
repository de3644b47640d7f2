"""The paired test of nested-cv."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols

from regbench.protocols import find_protocol
from regbench.scoring.paired import p_value

NESTED = find_protocol("nested-cv")


def difference(gaps, folds=range(20)):
    return NESTED.difference(dict(zip(folds, np.ravel(gaps), strict=False)))


def mean_squares(gaps):
    """Return those between and within the rows, by statsmodels' analysis of variance."""
    sets, fits = gaps.shape
    rows = pd.DataFrame({"gap": gaps.ravel(), "test_set": np.repeat(range(sets), fits)})
    fit = ols("gap ~ C(test_set)", rows).fit()
    return fit.mse_model, fit.mse_resid


@pytest.mark.parametrize(("sets", "fits"), [(2, 4), (3, 4), (5, 4), (5, 2), (4, 3)])
def test_the_variance_is_that_of_an_analysis_of_variance(sets, fits):
    rng = np.random.default_rng(sets)
    gaps = rng.normal(0.5, 1, (sets, 1)) + rng.normal(size=(sets, fits))
    model, within = mean_squares(gaps)
    between, share = model / fits, (fits - 1) / 3
    added = share * (between / 5 + within / 20) + (1 - share) * 0.3 * between
    found = difference(gaps, [4 * number + fit for number in range(sets) for fit in range(fits)])
    assert (found.error**2, found.folds) == (pytest.approx(between / sets + added), sets)


def test_one_fit_on_each_test_set_has_a_wider_interval_than_scipys():
    gaps = np.array([0.3, 1.1, 0.4, 0.9, -0.2])
    expected = stats.t.interval(0.95, 4, gaps.mean(), stats.sem(gaps) * np.sqrt(0.5 / 0.2))
    assert difference(gaps, range(0, 20, 4)).interval == pytest.approx(expected)


def test_one_further_fit_hardly_narrows_the_interval():
    gaps = [0.3, 1.1, 0.4, 0.9, -0.2]
    single = difference(gaps, [0, 4, 8, 12, 16])
    assert difference([*gaps, 0.3], [0, 4, 8, 12, 16, 1]).error > 0.98 * single.error


def test_one_test_set_shows_nothing():
    assert p_value(difference([1.0, 1.01, 0.99, 1.0])) == 1


def test_a_wild_win_is_capped_at_two_robust_standard_deviations():
    gaps = np.linspace(-1.2, -0.8, 20)
    gaps[0] = -500
    capped = gaps.clip(min=np.median(gaps) - 2 * stats.median_abs_deviation(gaps, scale="normal"))
    model, within = mean_squares(capped.reshape(5, 4))
    error = np.sqrt(0.4 * model / 4 + within / 20)
    found = difference(gaps)
    assert found.mean == pytest.approx(gaps.mean())
    assert found.interval[1] == pytest.approx(stats.t.interval(0.95, 4, capped.mean(), error)[1])
    assert p_value(found) == pytest.approx(2 * stats.t.cdf(capped.mean() / error, 4))


def test_a_wild_loss_counts_in_full():
    gaps = np.linspace(-1.2, -0.8, 20)
    gaps[0] = 500
    assert difference(gaps).interval[1] > gaps.mean() > 0
    assert p_value(difference(gaps)) > 0.05


@pytest.mark.parametrize("folds", [range(20), range(0, 20, 4), range(18), range(9)])
def test_the_interval_holds_the_mean_and_agrees_with_p_at_any_bound(folds):
    rng = np.random.default_rng(0)
    for gaps in rng.standard_cauchy((10, len(folds))):
        found = difference(gaps, folds)
        low, high = found.interval
        assert low < gaps.mean() < high
        assert [p_value(found.shifted(-end)) for end in (low, high)] == pytest.approx([0.05] * 2)
        assert (-found).interval == pytest.approx(difference(-gaps, folds).interval)
        assert (-found).interval == pytest.approx((-high, -low))
