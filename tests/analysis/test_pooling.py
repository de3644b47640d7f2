"""Scores over test sets of fewer than 20 rows."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

import regbench
from regbench.analysis.alignment import aligned
from regbench.analysis.cell_score import CellScore
from regbench.analysis.comparison import PairedComparison
from regbench.core.cell import Cell
from regbench.core.prediction import Prediction
from regbench.core.records import CellResult, FoldResult
from regbench.papers import load_paper
from regbench.papers.published import published
from regbench.results.lookup import Lookup
from regbench.scoring.scores import score, with_spread

_RNG = np.random.default_rng(0)
Y = 1e6 + _RNG.normal(0, 3, 60)
POINT = Y + _RNG.normal(0, 1.5, 60)


def lookup(protocol, parts, y=Y, point=POINT):
    cell = Cell("made-up", protocol, "linear")
    folds = {}
    for fold, rows in enumerate(np.array_split(np.arange(len(y)), parts)):
        scores = score(with_spread(Prediction(point[rows]), 1.5), y[rows], 3.0)
        folds[fold] = FoldResult(fold, {"main": scores}, cpu_seconds=fold)
    return Lookup(cell, "complete", CellResult(cell, None, None, folds=folds, fold_count=parts))


def calibration_error(y, point):
    levels = np.arange(1, 20) / 20
    return np.abs((stats.norm.cdf(y, point, 1.5)[:, None] < levels).mean(axis=0) - levels).mean()


ON_ALL_ROWS = {
    "rmse": root_mean_squared_error,
    "r2": r2_score,
    "mae": mean_absolute_error,
    "nll": lambda y, point: -stats.norm.logpdf(y, point, 1.5).mean(),
    "calibration_error": calibration_error,
}


@pytest.mark.parametrize("parts", [60, 7])
@pytest.mark.parametrize("metric", ON_ALL_ROWS)
def test_the_score_is_that_of_all_rows_and_its_error_the_jackknifes(metric, parts):
    found, exact = CellScore([lookup(f"kfold:{parts}", parts)], metric), ON_ALL_ROWS[metric]
    assert found.flaw is None
    assert found.mean == pytest.approx(exact(Y, POINT))
    test_sets = np.array_split(np.arange(60), parts)
    without = [exact(np.delete(Y, rows), np.delete(POINT, rows)) for rows in test_sets]
    error = np.sqrt((parts - 1) * np.var(without))
    assert found.protocol.estimate(found.values).error == pytest.approx(error)
    rows = np.concatenate(test_sets[:4])
    on_four = np.mean(list(found.values_on(range(4)).values()))
    assert on_four == pytest.approx(exact(Y[rows], POINT[rows]))


def test_a_comparison_pools_only_the_shared_folds_and_counts_real_wins():
    other = Y + _RNG.normal(0, 1.5, 60)
    part = CellScore([lookup("kfold:30", 30, point=other)], "rmse", folds=10)
    pair = PairedComparison(CellScore([lookup("kfold:30", 30)], "rmse"), part)
    assert pair.means == pytest.approx(
        [root_mean_squared_error(Y[:20], x[:20]) for x in (POINT, other)]
    )
    ours, theirs = (((x - Y)[:20] ** 2).reshape(10, 2).sum(axis=1) for x in (POINT, other))
    assert pair.won == np.sum(ours < theirs)


def test_each_seed_is_pooled_before_the_seeds_are_averaged():
    seeds = [lookup("kfold:60", 60, point=Y + 1), lookup("kfold:60", 60, point=Y + 3)]
    assert CellScore(seeds, "rmse").mean == pytest.approx(2)


@pytest.mark.parametrize(
    ("protocol", "parts"), [("kfold:3", 3), ("holdout", 20), ("nested-cv", 20)]
)
def test_twenty_rows_and_the_papers_protocols_are_not_pooled(protocol, parts):
    found = lookup(protocol, parts)
    assert CellScore([found], "rmse").values == found.cell_result.values("rmse")


def test_a_column_with_a_published_figure_is_not_pooled():
    ours = CellScore([lookup("kfold:60", 60)], "rmse")
    figure = published(load_paper("cgclr"), "2", "dnn", "wine", "rmse")
    unusable = replace(ours.lookup, cell_result=None)
    column = aligned(
        [CellScore([unusable], "rmse", published=figure), CellScore([unusable], "rmse")]
    )
    assert [each.beside_published for each in column] == [True, True]
    assert ours.pooled
    assert replace(ours, beside_published=True).mean == pytest.approx(np.abs(Y - POINT).mean())


def test_the_cost_is_not_pooled():
    assert CellScore([lookup("kfold:7", 7)], "cpu_seconds").mean == 3


def test_r2_needs_targets_that_vary_and_their_stored_moments():
    assert CellScore([lookup("kfold:60", 60, y=np.full(60, 0.1))], "r2").flaw == "undefined"
    older = lookup("kfold:7", 7)
    for fold in older.cell_result.done:
        fold.scores["main"] = replace(fold.scores["main"], rows=None, target_mean=None)
    assert CellScore([older], "r2").flaw == "not stored"
    assert CellScore([older], "rmse").mean == pytest.approx(root_mean_squared_error(Y, POINT))


def test_the_commands_show_the_pooled_score_and_say_so(cli, tmp_path):
    rows = np.column_stack([POINT, Y]) - 1e6
    np.savetxt(tmp_path / "small.csv", rows, delimiter=",", header="x,y", comments="")
    line = "run --target y --model linear,mean --protocol kfold:4 --keep-predictions --jobs 1"
    summary = cli(line, "--dataset", tmp_path / "small.csv").out
    kept = regbench.export(model="linear", predictions=True)
    exact = root_mean_squared_error(kept.target, kept.prediction)
    for text in (summary, cli("table --digits 4").out, cli("compare --model linear,mean").out):
        assert f"{exact:#.4g}" in text
        assert "pooled" in text
    (record,) = json.loads(regbench.table(model="linear", metric="r2", format="json"))
    assert record["mean"] == pytest.approx(r2_score(kept.target, kept.prediction))
