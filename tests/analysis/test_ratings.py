"""Elo, win rate and improvability, against closed forms and two other implementations."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from regbench.analysis.ratings import Elo, improvabilities, win_rates


@pytest.fixture
def errors():
    """Seven models on twelve datasets, rounded so that some tie."""
    noise = np.random.default_rng(0).normal(np.arange(7)[:, None] / 10, 0.3, size=(7, 12))
    return np.exp(noise).round(1)


def test_odds_of_ten_to_one_are_400_points():
    losses = np.array([[1.0] * 10 + [3.0], [2.0] * 11])
    assert Elo.of(losses, anchor=1).ratings == pytest.approx([1400, 1000])
    assert Elo.of(losses).ratings == pytest.approx([1200, 800])


def test_elo_is_a_logistic_regression_on_the_meetings(errors):
    X, y = [], []
    for first, second in permutations(range(len(errors)), 2):
        for own, rival in zip(errors[first], errors[second], strict=True):
            X += [np.eye(len(errors))[first] - np.eye(len(errors))[second]] * 2
            y += [own < rival, own <= rival]
    fit = LogisticRegression(fit_intercept=False, C=1e9, tol=1e-10).fit(X, y)
    expected = 1000 + 400 / np.log(10) * (fit.coef_[0] - fit.coef_[0, 3])
    assert Elo.of(errors, anchor=3).ratings == pytest.approx(expected, abs=0.01)


def test_the_figures_are_those_of_tabarenas_own_package(errors):
    evaluator = pytest.importorskip("bencheval.evaluator")
    rows = [(f"m{m}", f"d{d}", error) for (m, d), error in np.ndenumerate(errors)]
    theirs = (
        evaluator.BenchmarkEvaluator(columns_to_agg_extra=None)
        .leaderboard(
            pd.DataFrame(rows, columns=["method", "task", "metric_error"]),
            elo_kwargs={"calibration_framework": "m3", "BOOTSTRAP_ROUNDS": 400},
        )
        .sort_index()
    )
    elo = Elo.of(errors, anchor=3)
    assert elo.ratings == pytest.approx(theirs["elo"].to_numpy(), abs=0.1)
    assert win_rates(errors) == pytest.approx(theirs["winrate"].to_numpy())
    assert improvabilities(errors) == pytest.approx(theirs["improvability"].to_numpy())
    widths = (theirs["elo+"] + theirs["elo-"]).to_numpy()
    assert elo.high - elo.low == pytest.approx(widths, rel=0.25)  # The resamples differ.


def test_an_unbeaten_model_is_rated_above_one_that_loses_once(errors):
    errors[0] = 0.01
    unbeaten, without = Elo.of(errors, anchor=3), Elo.of(errors[1:], anchor=2)
    errors[0, 0] = 1.001 * errors[1:, 0].min()
    beaten = Elo.of(errors, anchor=3)
    assert (unbeaten.separated, beaten.separated) == (True, False)
    assert beaten.ratings[0] < unbeaten.ratings[0] < 3000
    assert unbeaten.ratings[1:] == pytest.approx(without.ratings, abs=10)


@pytest.mark.parametrize("models", [2, 12])
def test_an_order_that_never_varies_has_finite_ratings(models):
    ratings = Elo.of(np.arange(models)[:, None] + np.ones(5)).ratings
    assert np.isfinite(ratings).all()
    assert (np.diff(ratings) < 0).all()


def test_a_perfect_model_cannot_improve():
    assert list(improvabilities(np.array([[0.0, 1.0], [2.0, 2.0]]))) == [0, 0.75]
