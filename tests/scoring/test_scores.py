import numpy as np
import pytest
from scipy import stats

from regbench.core.empirical import Samples
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Prediction
from regbench.scoring.scores import score, validation_loss, with_spread


def test_a_calibrated_normal_gets_the_closed_form_scores():
    n, sigma = 200_000, 3.0
    y = np.random.default_rng(0).normal(10, sigma, n)
    scores = score(with_spread(Prediction(np.full(n, 10.0)), sigma), y, target_std=12.0)
    assert scores.from_residuals
    assert scores.rmse == pytest.approx(sigma, rel=0.01)
    assert scores.nll == pytest.approx(stats.norm(0, sigma).entropy(), abs=0.01)
    assert scores.nll_z == pytest.approx(stats.norm(0, sigma / 12).entropy(), abs=0.01)
    assert scores.crps == pytest.approx(sigma / np.sqrt(np.pi), rel=0.01)
    assert scores.coverage == pytest.approx((0.5, 0.9, 0.95), abs=0.005)
    assert scores.width == pytest.approx(2 * sigma * stats.norm.ppf([0.75, 0.95, 0.975]), rel=1e-5)
    assert sum(scores.pit) == n
    assert stats.chisquare(scores.pit).pvalue > 0.001


def test_a_models_own_distribution_is_kept():
    own = Prediction(np.zeros(2), GaussianMixture.normal([0, 0], [1, 2]))
    assert with_spread(own, 9.0) is own


def test_without_a_density_nll_is_absent_and_crps_chooses():
    prediction, y = Prediction(np.array([1.0]), Samples([[0.0, 2.0]])), np.array([5.0])
    scores = score(prediction, y, 1.0)
    assert (scores.nll, scores.nll_z) == (None, None)
    assert validation_loss(prediction, y) == scores.crps == 3.5
