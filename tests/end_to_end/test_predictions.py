"""Kept forecasts, and the scores that are computed from them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scoringrules
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

import regbench

RUN = "run --dataset diabetes --model linear --protocol kfold:3 --jobs 1"


def test_the_rows_give_back_every_score(cli, frame):
    cli(f"{RUN} --keep-predictions")
    rows, scores, y = frame("export --predictions"), frame("export"), regbench.load("diabetes").y
    first = "dataset model output fold row target prediction nll crps pit low_50 high_50"
    assert list(rows.columns[:12]) == first.split()
    assert sorted(rows.row) == list(range(442))
    np.testing.assert_array_equal(rows.target, y[rows.row])
    for (_, fold), stored in zip(rows.groupby("fold"), scores.itertuples(), strict=True):
        pair = fold.target, fold.prediction
        ends = fold.target.values, fold.low_90.values, fold.high_90.values
        expected = {
            "rmse": root_mean_squared_error(*pair),
            "mae": mean_absolute_error(*pair),
            "r2": r2_score(*pair),
            "nll": fold.nll.mean(),
            "crps": fold.crps.mean(),
            "coverage_90": fold.target.between(fold.low_90, fold.high_90).mean(),
            "interval_score_90": scoringrules.interval_score(*ends, 0.1).mean(),
        }
        assert {name: getattr(stored, name) for name in expected} == pytest.approx(expected, 1e-5)

    cli("export --predictions --out rows.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("rows.parquet"), rows, check_dtype=False)
    (kept,) = Path("results").rglob("*.npz")
    assert len(list(np.load(kept, allow_pickle=False).values())) == 3


def test_folds_without_their_predictions_are_run_again(cli, frame):
    cli(RUN)
    assert "--keep-predictions" in cli("export --predictions", expect=2).err
    assert "3 of 3 folds" in cli(f"{RUN} --keep-predictions").err
    assert "0 of 3 folds" in cli(f"{RUN} --keep-predictions").err

    cli(f"{RUN} --force --folds 1")
    assert "Left out: 1 folds" in cli("export --predictions").err
    next(Path("results").rglob("*.npz")).write_bytes(b"PK cut short")
    assert len(frame("export")) == 3
    assert "3 of 3 folds" in cli(f"{RUN} --keep-predictions").err


def test_a_name_stays_text_in_the_rows(cli, frame, table):
    table("=d.csv")
    cli("run --dataset =d.csv:y --model mean --folds 1 --keep-predictions --jobs 1")
    assert set(frame("export --predictions").dataset) == {"'=d.csv:y"}


def test_shipped_results_have_the_derived_metrics_and_say_what_they_lack(frame):
    metrics = "coverage_90,width_90,calibration_error,cpu_seconds,mae"
    table = frame(f"table --dataset yacht --model gamlss --metric {metrics}")
    assert list(table.state) == [*["complete"] * 4, "not stored"]
    folds = regbench.export("yacht", "gamlss", results="reference")
    assert table["mean"][0] == pytest.approx(folds.coverage_90.mean())


def test_a_higher_r2_is_the_better(cli, frame):
    cli(RUN.replace("linear", "linear,mean"))
    test = frame("compare --model linear,mean --metric r2").iloc[0]
    assert (test.outcome, test.difference > 0) == ("better", True)


def test_nll_on_a_target_with_few_values_gets_a_warning(cli, ridge, table):
    body = "def predict(self, X, return_std=False):\n    return X[:, 0], np.ones(len(X))"
    ridge("m.py", body=body)
    table().assign(grade=lambda data: data.y.clip(-2, 2).round()).to_csv("d.csv", index=False)
    run = "run --model m.py:M --folds 1 --jobs 1 --dataset d.csv"
    assert "takes only 5 values" in cli(f"{run}:grade").err
    assert "takes only" not in cli(f"{run}:y").err
