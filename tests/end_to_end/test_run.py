"""The commands around `run`, as a user types them."""

import csv
import io
import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import regbench
from regbench.api import run as run_module
from regbench.core.cell import Cell
from regbench.request.options.commands import RunOptions
from regbench.results.lookup import Results

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_model.py"
FLAKY = """
import os, numpy as np
class Flaky:
    def fit(self, X, y):
        if os.path.exists("fail") and len(y) % 2 == 0:
            raise MemoryError("no room")
    def predict(self, X):
        return np.random.normal(150, 1, len(X))
"""


def rows(printed):
    return list(csv.DictReader(io.StringIO(printed.out)))


def test_a_fold_scores_the_same_alone_resumed_and_in_parallel(cli):
    run = "run --dataset diabetes --model cgclr --param epochs=20"
    assert "1 of 1 folds to run" in cli(f"{run} --folds 1 --jobs 1").err
    resumed = cli(f"{run} --folds 3 --jobs 1")
    assert "2 of 3 folds to run" in resumed.err
    assert "cgclr(epochs=20), proxy" in resumed.out
    assert "0 of 3 folds to run" in cli(f"{run} --folds 3").err
    assert "0 of 1 cells to run" in cli(f"{run} --folds 3 --dry-run").out

    together = regbench.run(
        "diabetes", ["mean", "cgclr"], params={"epochs": 20}, folds=3, jobs=2, results="b"
    )
    exported = rows(cli("export"))
    assert [float(row["rmse"]) for row in exported] == list(together.query("model == 'cgclr'").rmse)
    assert [row["output"] + row["fold"] for row in exported][:3] == [
        "codebook0",
        "proxy0",
        "codebook1",
    ]
    assert json.loads(exported[0]["params"])["epochs"] <= 20
    assert json.loads(cli("export --format json").out)[0]["budget"] == "paper"


def test_a_failed_fold_is_recorded_and_retried_and_an_edit_makes_results_stale(cli):
    Path("flaky.py").write_text(FLAKY)
    Path("fail").touch()
    run = "run --dataset diabetes --model flaky.py:Flaky --folds 2 --jobs 1"
    failed = cli(run, expect=1)
    assert "MemoryError: no room" in failed.err
    assert "1/2" in failed.out
    assert "no room" in cli("status").out
    with pytest.raises(regbench.FoldsFailed, match="no room") as raised:
        regbench.run("diabetes", "flaky.py:Flaky", folds=2, quiet=True)
    assert list(raised.value.scores.fold) == [1]

    Path("fail").unlink()
    assert "1 of 2 folds to run" in cli(run).err
    assert "2 of 2 folds to run" in cli(f"{run} --force").err

    Path("flaky.py").write_text(FLAKY.replace("150", "0"))
    assert "stale" in cli("status").out
    assert rows(cli("export")) == []
    assert "2 of 2 folds to run" in cli(run).err
    assert all(float(row["rmse"]) > 140 for row in rows(cli("export")))


def test_forced_folds_never_mix_with_old_scores_or_fall_back_on_them(cli):
    Path("flaky.py").write_text(FLAKY)
    run = "run --dataset diabetes --model flaky.py:Flaky --jobs 1"
    cli(f"{run} --folds 3")
    Path("fail").touch()
    cli(f"{run} --folds 2 --force", expect=1)
    assert [row["fold"] for row in rows(cli("export"))] == ["1"]
    (kept,) = Path("results/.stale").rglob("*.json.1")
    assert len(json.loads(kept.read_text())["folds"]) == 3


def test_files_that_share_a_name_are_not_taken_for_each_other(cli):
    for folder, shift in ("a", 0), ("b", 50):
        Path(folder).mkdir()
        Path(folder, "m.py").write_text(FLAKY.replace("150", str(shift)))
        Path(folder, "d.csv").write_text(
            "x,y\n" + "".join(f"{i % 9},{i % 7 + shift}\n" for i in range(50))
        )
    cli("run --dataset a/d.csv --target y --model a/m.py:Flaky --folds 1")
    assert "1/20" in cli("table --dataset a/d.csv --model a/m.py:Flaky").out
    assert "not run" in cli("table --dataset b/d.csv --model a/m.py:Flaky").out
    assert "not run" in cli("table --dataset a/d.csv --model b/m.py:Flaky").out
    assert "no file" in cli("table --dataset a/d.csv --model c/m.py:Flaky", expect=2).err
    assert Results().find(Cell("d.csv:y", "nested-cv", "m.py:Flaky")).state == "partial"
    shutil.copy("b/m.py", ".")
    assert len(rows(cli("export"))) == 1


def test_export_takes_a_papers_row(cli):
    cli("run --dataset diabetes --model mlr,mlr/medium --folds 1 --jobs 1")
    assert [row["variant"] for row in rows(cli("export --model mlr/medium"))] == ["mlr(k=medium)"]
    assert len(rows(cli("export --model mlr"))) == 2


def test_a_run_never_reports_the_scores_of_a_concurrent_edited_model(cli, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.setattr(run_module, "execute", execute)
        Path("flaky.py").write_text(FLAKY.replace("150", "0"))
        regbench.run("diabetes", "flaky.py:Flaky", folds=1)
        return []

    Path("flaky.py").write_text(FLAKY)
    execute = run_module.execute
    monkeypatch.setattr(run_module, "execute", overtaken)
    assert regbench.run("diabetes", "flaky.py:Flaky", folds=1).empty


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--dataset bik --model mean", "Did you mean 'bike'"),
        ("--dataset diabetes --model cgcrl", "Did you mean 'cgclr'"),
        ("--dataset diabetes --model anchor-moe/no-ruoter", "'anchor-moe/no-router'"),
        ("--paper cgcl", "Did you mean 'cgclr'"),
        ("--dataset diabetes --model mean,cgclr --param epoch=3", "Did you mean 'epochs'"),
        ("--dataset diabetes --model mean,cgclr --param dropout=1", "dropout=1"),
        ("--dataset diabetes --model cgclr --param k=true", "k=True"),
        ("--dataset diabetes --model cgclr --param k={[1]:2}", "Invalid setting"),
        ("--dataset diabetes --model cgclr --param k", "name=value"),
        ("--dataset diabetes --model cgclr --param random_state=1", "--seed"),
        ("--dataset diabetes --model sklearn.linear_model:Ridge --param alpha=-1", "alpha"),
        ("--dataset diabetes --model sklearn.linear_model:Ridge --param alfa=1", "'alpha'"),
        ("--model linear", "Say what to run"),
        ("--dataset diabetes --model mean --table 2", "--paper"),
        ("--paper cgclr --protocol holdout", "nested-cv"),
    ],
)
def test_a_mistake_is_refused_before_any_work(cli, tmp_path, arguments, message):
    printed = cli(f"run {arguments}", expect=2)
    assert message in printed.err
    assert len(printed.err.splitlines()) == 1
    assert not list(tmp_path.iterdir())


def test_without_data_the_message_says_what_needs_none(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("REGBENCH_CACHE", str(tmp_path / "cache"))
    message = cli("run --dataset bike --model mean", expect=2).err
    assert "diabetes" in message
    assert "hour.csv" in message


def test_a_dry_run_counts_fits_without_data_and_writes_nothing(cli, tmp_path):
    printed = cli(
        "run --paper cgclr --table 2 --dataset concrete --model dnn,cgclr --budget paper --dry-run"
    )
    assert "2 of 2 cells to run: 740 fits" in printed.out
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("models", "protocol"), [("gamlss,distforest", "holdout"), ("gamlss,mean", "nested-cv")]
)
def test_the_default_protocol_follows_the_models(models, protocol):
    jobs = run_module.plan(RunOptions("yacht", models.split(","))).jobs
    assert {job.cell.protocol for job in jobs} == {protocol}


def test_the_example_model_becomes_a_row_of_the_papers_table(cli, mirror):
    assert len(EXAMPLE.read_text().splitlines()) < 40
    shutil.copy(EXAMPLE, ".")
    cli("run --paper cgclr --dataset concrete --with my_model.py:Neighbours")
    exported = rows(cli("export"))
    assert {(row["model"], row["protocol"]) for row in exported} == {
        ("my_model.py:Neighbours", "nested-cv")
    }
    assert all(json.loads(row["params"])["count"] in (3, 5, 10, 20) for row in exported)
    table = rows(cli("table --paper cgclr --with my_model.py:Neighbours --format csv"))
    (mine,) = (
        row for row in table if "Neighbours" in row["model"] and row["dataset"] == "concrete"
    )
    assert float(mine["mean"]) == pytest.approx(sum(float(row["rmse"]) for row in exported) / 20)


def test_a_users_file_scores_as_the_same_rows_do_under_another_name(cli):
    lines = [(i % 7, i * i % 11, i % 7 * 2 + i % 3) for i in range(60)]
    Path("a.csv").write_text("x,z,price\n" + "".join(f"{x},{z},{y}.5\n" for x, z, y in lines))
    Path("b.csv").write_text("x;z;Price\n" + "".join(f"{x};{z};{y},5\n" for x, z, y in lines))
    printed = cli("run --dataset a.csv,b.csv --target price --model rf --folds 1 --jobs 1")
    assert "60 rows" in printed.err
    first, second = rows(cli("export"))
    assert first["rmse"] == second["rmse"]
    assert len(rows(cli("export --dataset a.csv"))) == 1


def test_the_version_is_the_projects(cli):
    project = tomllib.loads((EXAMPLE.parents[1] / "pyproject.toml").read_text())["project"]
    assert cli("--version").out == f"regbench {project['version']}\n"


def test_fetch_writes_a_mirror_that_run_accepts(cli, mirror, monkeypatch):
    cli("fetch --dataset yacht,diabetes --to copy")
    monkeypatch.delenv("REGBENCH_DATA_DIR")
    assert "yacht" in cli("run --dataset yacht --model mean --folds 1 --data-dir copy").out


@pytest.mark.parametrize(
    ("command", "word"),
    [
        ("--help", "compare"),
        ("list models", "epochs=10000"),
        ("list datasets", "protein-full"),
        ("list papers", "anchor-moe/no-router"),
        ("list studies", "heteroscedasticity"),
        ("table --paper cgclr --with sklearn.linear_model:Ridge", "Ridge"),
    ],
)
def test_reading_commands_import_no_model_library(command, word):
    line = [sys.executable, "-X", "importtime", "-m", "regbench", *command.split()]
    printed = subprocess.run(line, capture_output=True, text=True, check=True)
    imported = {entry.rpartition("|")[2].strip() for entry in printed.stderr.splitlines()}
    assert word in printed.stdout
    assert "typer" in imported
    assert not imported & {"torch", "numba", "sklearn", "scipy.stats", "pandas"}
