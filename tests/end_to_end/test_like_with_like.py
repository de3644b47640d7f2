"""Only like is compared with like, and a part is not shown as a whole."""

import shutil

import numpy as np
import pytest

import regbench


def test_a_spread_and_a_test_need_two_test_sets(cli, frame):
    both = "--dataset synthetic --model linear,mean"
    printed = cli(f"run {both} --folds 4 --jobs 1").out
    assert "1 test set" in printed
    assert "±" not in printed.partition("Model")[2]
    assert frame(f"table {both}").standard_error.isna().all()
    assert frame(f"compare {both}").p.isna().all()

    cli(f"run {both} --folds 8 --jobs 1")
    folds = frame("export --model linear")
    first, second = folds.rmse.groupby(folds.fold // 4).mean()
    linear = frame(f"table {both}").iloc[0]
    assert (linear.test_sets, linear.standard_error) == (2, pytest.approx(abs(first - second) / 2))
    assert "8/20 folds, 2 test sets" in cli(f"compare {both}").out


def test_two_readings_of_a_file_never_share_a_column_or_a_test(cli, frame, table, offered):
    table("data/d.csv")
    run = "run --dataset data/d.csv --target y --protocol kfold:3 --jobs 1"
    both = "--dataset d.csv:y --model mean,linear"
    cli(f"{run} --model mean --drop after")
    cli(f"{run} --model linear")
    assert list(frame(f"table {both}").state) == ["complete", "other data"]
    assert frame(f"compare {both}").outcome.item() == "other data"
    printed = cli(f"table {both}")
    assert "not with --drop after" in printed.out
    leaky = frame("table --dataset d.csv:y --model linear")["mean"].item()

    cli(offered(printed) + " --jobs 1")
    mended = frame(f"table {both}")
    assert list(mended.state) == ["complete", "complete"]
    assert mended["mean"][1] > 2 * leaky


def test_two_files_of_one_name_are_two_datasets(cli, frame, table):
    for seed, (folder, model) in enumerate([("a", "linear"), ("b", "mean")]):
        table(f"{folder}/d.csv", seed)
        cli(f"run --dataset {folder}/d.csv:y --model {model} --protocol kfold:3 --jobs 1")
    for folder, states in ("a", ["complete", "not run"]), ("b", ["not run", "complete"]):
        assert list(frame(f"table --dataset {folder}/d.csv --model linear,mean").state) == states
    assert frame("compare --model linear,mean").p.isna().all()


def test_the_gate_does_not_set_one_reading_against_another(cli, table):
    table()
    run = "run --dataset d.csv:y --model mean --protocol kfold:3 --jobs 1"
    cli(f"{run} --results base --drop after")
    cli(run)
    assert "read with --drop after" in cli("check --against base", expect=1).out


def test_a_cell_with_a_failed_fold_has_no_mean(cli, frame, ridge):
    fussy = "def predict(self, X):\n    assert len(X) != 147\n    return X[:, 0]"
    ridge("m.py", body=fussy)
    printed = cli("run --dataset diabetes --model m.py:M --protocol kfold:3 --jobs 1", expect=1)
    assert printed.out.splitlines()[-1].split()[2:] == ["1/3", "failed", "failed", "failed"]
    assert frame("table")["mean"].isna().all()


def test_an_interval_that_the_quantiles_do_not_reach_is_absent(cli, frame, ridge):
    quantiles = (
        "def predict_distribution(self, X):\n"
        "    return Quantiles([0.1, 0.5, 0.9], self.predict(X)[:, None] + [-2, 0, 2])"
    )
    ridge("m.py", head="from regbench import Quantiles", body=quantiles)
    cli("run --dataset synthetic --model m.py:M --protocol kfold:2 --jobs 1")
    scores = frame("export")
    assert list(scores.width_50) == [2.5, 2.5]
    assert scores.filter(regex="_9[05]$").isna().all(axis=None)
    assert frame("table --metric coverage_90").state.item() == "not reached"


def test_seeds_are_averaged_within_a_fold(cli, frame, ridge):
    ridge("m.py", body="def predict(self, X):\n    return np.random.normal(size=len(X))")
    both = "--dataset synthetic --model m.py:M,mean --protocol kfold:3"
    assert "18 of 18 folds" in cli(f"run {both} --seed 0,1,2 --jobs 1").err
    scores = frame("export --model m.py:M")
    by_fold = scores.groupby("fold").rmse.mean()
    assert scores.rmse.nunique() == 9

    ours = frame(f"table {both} --seed 0,1,2").iloc[0]
    assert (ours.folds, ours["mean"]) == (3, pytest.approx(by_fold.mean()))
    assert ours.standard_error == pytest.approx(by_fold.std() / np.sqrt(3))
    assert frame(f"compare {both} --seed 0,1,2").folds.item() == 3
    assert frame(f"table {both} --seed 0,1,7")["mean"].isna().all()
    with pytest.raises(regbench.UsageError, match="whole number"):
        regbench.table("synthetic", "mean", seed=[0.5])


def test_directories_are_merged_by_copying(cli, frame):
    for model in "linear", "mean":
        cli(
            f"run --dataset synthetic --model {model} --protocol kfold:2 --results {model} --jobs 1"
        )
        shutil.copytree(model, "results", dirs_exist_ok=True)
    assert list(frame("table").state) == ["complete", "complete"]
