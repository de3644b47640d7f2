"""Calibration and coverage where a target equals a value that has a probability of its own."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from regbench import GaussianMixture, Quantiles, Samples
from regbench.core.empirical import FINE_LEVELS
from regbench.core.prediction import Prediction
from regbench.distributions import as_distribution
from regbench.scoring.pooling import calibration_error
from regbench.scoring.scores import score

ROWS = 2000
COUNTS = stats.poisson.ppf((np.arange(ROWS) + 0.5) / ROWS, 1)
MEMBERS = np.tile(COUNTS[5::10], (ROWS, 1))
CENSORED = SimpleNamespace(
    cdf=lambda y: np.where(y < 0, 0, stats.norm.cdf(y, 0.9)),
    logpdf=lambda y: stats.norm.logpdf(y, 0.9),
)


def scores_of(distribution, y):
    return score(Prediction(np.ones(len(y)), as_distribution(distribution, len(y))), y, 1.0)


@pytest.mark.parametrize(
    ("truth", "y"),
    [
        (Samples(MEMBERS), COUNTS),
        (Samples((MEMBERS - 0.7) / 0.3 * 0.3 + 0.7 + 1e-15), COUNTS),
        (Quantiles(FINE_LEVELS, np.tile(stats.poisson.ppf(FINE_LEVELS, 1), (ROWS, 1))), COUNTS),
        (CENSORED, stats.norm.ppf((np.arange(ROWS) + 0.5) / ROWS, 0.9).clip(0)),
    ],
    ids=["samples", "rescaled samples", "quantiles", "censored"],
)
def test_the_true_distribution_is_calibrated_and_covers_at_its_levels(truth, y):
    scores = scores_of(truth, y)
    assert calibration_error(np.array(scores.pit)) < 0.02
    assert scores.coverage == pytest.approx((0.5, 0.9, 0.95), abs=0.01)
    assert scores == scores_of(truth, y)
    assert scores.revisions["calibration_error"] == scores.revisions["coverage_90"] == 2


def test_a_wrong_discrete_forecast_is_not_calibrated():
    scores = scores_of(Samples(np.ones((ROWS, 20))), COUNTS)
    assert calibration_error(np.array(scores.pit)) > 0.09
    assert scores.coverage[1] == pytest.approx(0.9 * np.mean(COUNTS == 1), abs=1e-5)


def test_single_rows_with_one_target_get_different_random_numbers():
    always_zero, y = Samples([[0, 0]]), np.zeros(1)
    pits = [score(Prediction(np.array([x]), always_zero), y, 1.0).pit for x in np.arange(100.0)]
    assert np.count_nonzero(np.sum(pits, axis=0)) > 15


def test_revisions_are_recorded_only_where_they_matter():
    y = np.array([0.3, 0.4])
    assert scores_of(GaussianMixture.normal(y, 1), y).revisions == {}
    assert scores_of(stats.t(3), y).revisions == {}
    assert scores_of(Quantiles([0.1, 0.9], [[0, 1]] * 2), y).revisions == {}
    samples = scores_of(Samples([[0, 1, 2]] * 2), y)
    assert (samples.revisions, samples.draws, samples.rows) == ({"crps": 2}, 3, 2)
