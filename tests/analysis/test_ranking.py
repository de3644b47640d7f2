"""There is one ranking, and every command and plot shows it."""

import json
import re

import numpy as np
import pytest
from scipy import stats

import regbench
from regbench.analysis.ranking import Ranking
from regbench.report.figures.looks import BLACK, looks
from regbench.report.names import proper_name


def ranking_of(losses):
    return Ranking(dict(enumerate(map(list, losses))), list(map(str, range(len(losses[0])))))


def test_ranks_match_demsars_formulas():
    scores = np.random.default_rng(1).normal(np.arange(8)[:, None] / 4, 1, size=(8, 9))
    ranking = ranking_of(scores)
    ranks = (scores.argsort(axis=0).argsort(axis=0) + 1).mean(axis=1)
    chi2 = 12 * 9 / (8 * 9) * ((ranks**2).sum() - 8 * 9**2 / 4)
    assert list(ranking.mean_ranks.values()) == pytest.approx(sorted(ranks))
    assert ranking.p_value == pytest.approx(stats.chi2.sf(chi2, 7))
    assert ranking.critical_difference == pytest.approx(3.50, abs=0.005)


def test_ties_share_their_ranks_as_in_scipy():
    scores = np.random.default_rng(0).integers(3, size=(6, 5))
    expected = stats.rankdata(scores, axis=0).mean(axis=1)
    assert ranking_of(scores).mean_ranks == pytest.approx(dict(enumerate(expected)))


def test_models_that_all_tie_share_a_rank():
    ranking = ranking_of([[1.0, 2.0]] * 3)
    assert (set(ranking.mean_ranks.values()), ranking.p_value) == ({2.0}, 1.0)


def test_cliques_are_the_longest_spans_below_the_critical_difference():
    ranking = ranking_of([[loss] * 9 for loss in range(5)])
    assert 2 < ranking.critical_difference < 3
    assert ranking.cliques == [(1, 3), (2, 4), (3, 5)]


def test_every_command_and_plot_gives_the_same_ranks(store):
    """One model lacks a dataset, one has only a single dataset, and one has a reduced budget."""
    datasets = ["boston", "bike", "energy", "yacht"]
    scores = {"gp": [1, 2, 2, 1], "cart": [2, 3, 1, 3], "ldt": [0.5, 0.5, 0.5], "linear": [9]}
    for model, errors in scores.items():
        for dataset, error in zip(datasets, errors, strict=False):
            store(dataset, model, error)
    for dataset, error in zip(datasets, [3, 1, 3, 2], strict=True):
        store(dataset, "dnn", error, budget="lean")
    options = {"dataset": datasets, "model": [*scores, "dnn"], "metric": "rmse"}
    expected = {"gp": 1.5, "cart": 2.25, "dnn": 2.25, "ldt": None, "linear": None}

    table = json.loads(regbench.table(**options, rank=True, format="json"))
    assert {row["label"]: row["mean_rank"] for row in table} == expected
    tests = json.loads(regbench.compare(**options, format="json"))
    ranks = {row[side]: row[f"{side}_rank"] for row in tests for side in ("first", "second")}
    assert ranks == expected
    board = json.loads(regbench.leaderboard(**options, format="json"))
    assert {row["label"]: row["mean_rank"] for row in board} == {
        label: rank for label, rank in expected.items() if rank
    }
    drawn = {x.get_text() for x in regbench.plot("ranks", **options, width=9).axes[0].texts}
    assert drawn == {"Gaussian process (1.50)", "CART (2.25)", "DNN† (2.25)"}
    page = regbench.html_report(**options)
    board = re.sub(r"<.*?>|\s", "", page.partition("RMSE over 4 datasets")[2].split("</table>")[0])
    for model, rank in expected.items():
        name = proper_name(model).replace(" ", "")
        assert re.search(f"{name}†?{rank:.2f}", board) if rank else name not in board


def test_only_a_users_model_is_drawn_in_black():
    stack, mine = looks(["stack", "mine.py:Mine"], [0, 0])
    assert stack.colour != BLACK == mine.colour
