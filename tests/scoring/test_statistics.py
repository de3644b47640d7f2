from math import sqrt

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from regbench.protocols import find_protocol
from regbench.protocols.task import TasksOwn
from regbench.scoring.intervals import Estimate
from regbench.scoring.margins import Margin, published_tolerance
from regbench.scoring.margins import regression as margin_of
from regbench.scoring.metrics import METRICS
from regbench.scoring.paired import gaps, holm, p_value

A, B = np.random.default_rng(0).normal([[5.0], [5.2]], 0.4, size=(2, 20))


def folds(values):
    return dict(enumerate(values))


def difference(first, second, overlap=0.0):
    return Estimate.of(gaps(first, second).values(), overlap=overlap)


def regression(metric, ours, earlier, tolerance=None):
    estimates = Estimate.of(earlier.values()), difference(ours, earlier)
    return margin_of(METRICS[metric], *estimates, tolerance)


def test_the_plain_interval_is_scipys():
    expected = stats.t.interval(0.95, 19, A.mean(), stats.sem(A))
    assert Estimate.of(A).interval == pytest.approx(expected)
    assert Estimate.of(A, ddof=0).width("sd") == pytest.approx(A.std())


def test_the_correction_widens_twenty_holdout_splits_by_1_80():
    corrected = find_protocol("holdout").corrected(folds(A))
    assert corrected.error / Estimate.of(A).error == pytest.approx(1.80, abs=0.005)


def test_one_fold_prints_no_spread_and_zero_has_no_sign():
    assert Estimate.of([-0.001]).text("sd", 2) == "0.00"


def test_the_paired_test_without_overlap_is_scipys():
    gap = difference(folds(A), folds(B))
    assert p_value(gap) == pytest.approx(stats.ttest_rel(A, B).pvalue)


def test_the_test_of_holdout_is_nadeau_and_bengios_with_a_larger_overlap():
    t = (A - B).mean() / sqrt((1 / 20 + 1 / 9 + 0.15) * (A - B).var(ddof=1))
    gap = find_protocol("holdout").difference(gaps(folds(A), folds(B)))
    assert p_value(gap) == pytest.approx(2 * stats.t.sf(abs(t), 19))


@pytest.mark.parametrize(
    ("protocol", "overlap"),
    [
        (find_protocol("kfold:10"), 1 / 9),
        (TasksOwn(10, 1 / 9), 1 / 9),
        (find_protocol("kfold:5x2"), 1 / 4 + 0.15),
        (TasksOwn(9, 1 / 2), 1 / 2 + 0.15),
    ],
)
def test_the_overlap_is_widened_only_where_test_sets_share_rows(protocol, overlap):
    gap = (A - B)[: protocol.count]
    error = protocol.difference(dict(enumerate(gap))).error
    assert error == pytest.approx(sqrt((1 / len(gap) + overlap) * gap.var(ddof=1)))


def test_folds_pair_by_number_and_not_by_position():
    gap = difference({0: 1.0, 2: 5.0, 3: 7.0}, {3: 6.0, 1: 100.0, 2: 4.0})
    assert (gap.mean, gap.error, gap.folds) == (1, 0, 2)


def test_identical_results_and_single_folds_show_nothing():
    assert p_value(difference(folds(A), folds(A))) == 1
    assert p_value(difference({0: 1.0}, {0: 2.0})) == 1


def test_holm_agrees_with_statsmodels():
    p_values = [0.04, 0.001, 0.03, 0.6, 0.03, 0.011]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize(
    ("metric", "mean", "error", "tolerance"),
    [("rmse", 10, 0.01, 0.305), ("crps", 10, 1, 2.8334), ("nll", -5, 0.001, 0.055)],
)
def test_the_published_tolerance(metric, mean, error, tolerance):
    found = published_tolerance(METRICS[metric], Estimate(mean, error, 20), rounding=0.005)
    assert found == pytest.approx(tolerance, abs=1e-4)


def test_a_score_that_is_not_a_number_is_never_within():
    assert Margin(METRICS["rmse"], float("nan"), 1, 0.1).side == "worse"


@pytest.mark.parametrize(("factor", "side"), [(1.05, "worse"), (1.02, "within"), (0.9, "better")])
def test_a_regression_must_pass_the_tolerance(factor, side):
    assert regression("rmse", folds(A * factor), folds(A)).side == side


def test_a_regression_must_also_stand_out_from_its_noise():
    noisy = A * 1.05 + np.resize([1, -1], 20)
    assert regression("rmse", folds(noisy), folds(A)).side == "within"


def test_an_nll_regression_is_measured_in_nats():
    assert regression("nll", folds(A + 0.06), folds(A)).side == "worse"
    assert regression("nll", folds(A + 0.06), folds(A), tolerance=0.1).side == "within"
