"""The paired test of nested-cv."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols

from regbench.protocols import find_protocol
from regbench.scoring.paired import p_value

NESTED = find_protocol("nested-cv")


def difference(gaps):
    return NESTED.difference(dict(enumerate(np.ravel(gaps))))


@pytest.mark.parametrize("sets", [2, 3, 5])
def test_the_variance_is_that_of_an_analysis_of_variance(sets):
    rng = np.random.default_rng(sets)
    gaps = rng.normal(0.5, 1, (sets, 1)) + rng.normal(size=(sets, 4))
    rows = pd.DataFrame({"gap": gaps.ravel(), "test_set": np.repeat(range(sets), 4)})
    fit = ols("gap ~ C(test_set)", rows).fit()
    t = gaps.mean() / np.sqrt(fit.mse_model / gaps.size + fit.mse_resid / 10)
    assert p_value(difference(gaps)) == pytest.approx(2 * stats.t.sf(abs(t), sets - 1))


def test_without_noise_between_fits_it_is_scipys_test_of_the_five_means():
    means = [0.3, 1.1, 0.4, 0.9, -0.2]
    expected = stats.ttest_1samp(means, 0).pvalue
    assert p_value(difference(np.repeat(means, 4))) == pytest.approx(expected)
    one_fit_each = NESTED.difference({4 * number: gap for number, gap in enumerate(means)})
    assert p_value(one_fit_each) == pytest.approx(expected)


def test_one_test_set_shows_nothing():
    assert p_value(difference([1.0, 1.01, 0.99, 1.0])) == 1
