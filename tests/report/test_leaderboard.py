"""`regbench leaderboard`, on made-up results."""

import json
import re
from dataclasses import replace

import pandas as pd
import pytest

import regbench
from regbench.analysis.build import score_matrices
from regbench.analysis.leaderboard import Leaderboard
from regbench.core.records import DataWarning
from regbench.papers.methods import PublishedRow
from regbench.report.commands import Commands
from regbench.report.leaderboard import LeaderboardTable
from regbench.report.render.terminal import to_terminal
from regbench.request.options.commands import LeaderboardOptions
from regbench.request.stored_request import StoredRequest

DATASETS = ["boston", "concrete", "energy", "yacht", "wine-red", "power"]


def records(**options):
    return {row["label"]: row for row in json.loads(regbench.leaderboard(**options, format="json"))}


def words(text):
    return " ".join(text.split())


@pytest.fixture
def three_models(store):
    """The GP beats the forest on five datasets of six, and CART beats it on one."""
    errors = {"gp": [1, 1, 1, 1, 1, 2.5], "rf": [2] * 6, "cart": [1.5, 4, 4, 4, 4, 4]}
    for model, each in errors.items():
        for dataset, error in zip(DATASETS, each, strict=True):
            store(dataset, model, error)


@pytest.mark.usefixtures("three_models")
def test_with_no_arguments_it_rates_what_is_stored(cli):
    board = records()
    assert list(board) == ["gp", "rf", "cart"]
    assert [row["win_rate"] for row in board.values()] == pytest.approx([11 / 12, 6 / 12, 1 / 12])
    assert board["gp"]["improvability"] == pytest.approx(0.2 / 6)
    assert board["rf"]["elo"] == pytest.approx(1000)
    assert all(row["elo_low"] < row["elo"] < row["elo_high"] for row in board.values())
    assert [row["told_from_leader"] for row in board.values()] == [None, False, True]
    assert {(x["datasets"], x["source"], x["metric"]) for x in board.values()} == {
        (6, "local", "rmse")
    }
    lines = cli("leaderboard").out.splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert re.fullmatch(r"2\. Random forest +2\.00= +1000 +\[.*\] +50% +41\.7% +[\d.]+", lines[5])


@pytest.mark.usefixtures("three_models")
def test_it_is_typeset_and_nll_has_no_improvability(typeset):
    assert "Random forest" in typeset(regbench.leaderboard(format="latex", standalone=True))
    assert {row["improvability"] for row in records(metric="nll").values()} == {None}


def test_an_order_that_never_varies_gets_no_interval(store):
    for dataset in DATASETS:
        store(dataset, "gp", 1)
        store(dataset, "cart", 2)
    assert records()["gp"]["elo_low"] is None
    assert "never lose" in words(regbench.leaderboard())


def test_few_datasets_get_the_paired_tests_of_compare(store):
    near = [1 + (0.1 if fold < 12 else -0.1) for fold in range(20)]
    for model, error in {"gp": 1, "rf": near, "cart": 2}.items():
        store("boston", model, error, sd=0)
    board = records()
    tests = regbench.compare(["gp", "rf", "cart"], all_pairs=True, format="frame")
    assert [board[x]["p_holm"] for x in ("rf", "cart")] == pytest.approx(list(tests.p_holm[:2]))
    assert [row["told_from_leader"] for row in board.values()] == [None, False, True]
    assert (board["rf"]["folds_won"], board["rf"]["elo"]) == (8, None)
    assert re.search(r"3\. CART +2\.000▽ +0/20 +< 0\.001", regbench.leaderboard())


def test_folds_without_a_test_show_the_folds_won(tmp_path):
    splits = pd.DataFrame(
        (fold, row, "test" if row % 3 == fold else "train" if row % 5 else "validation")
        for fold in range(3)
        for row in range(442)
    )
    splits.to_csv(tmp_path / "splits.csv", header=["fold", "row", "part"], index=False)
    regbench.run("diabetes", ["mean", "linear"], protocol=f"file:{tmp_path}/splits.csv", jobs=1)
    text = regbench.leaderboard()
    assert re.search(r"2\. Mean +[\d.]+ +0/3", text)
    assert "The order is not tested" in text
    assert records()["mean"]["told_from_leader"] is None


def test_marks_cautions_and_absences_are_shown(store, reference, cli):
    leak = (DataWarning("leak", "a column gives the target away."),)
    for dataset in DATASETS[:2]:
        store(dataset, "dnn", 1, budget="lean", warnings=leak, of_folds={"train_share": 0.6})
        store(dataset, "gp", 2, folds=range(0, 20, 4), of_folds={"train_share": 0.4})
        store(dataset, "rf", 3, to=reference, machine={"processor": "Another CPU"})
        store(dataset, "cart", 0.1, failed=[3] if dataset == "boston" else [])
    shown = cli("leaderboard --model dnn,gp,rf,cart")
    for part in ("1. DNN†", "2. Gaussian process¶‖", "3. Random forest°", "gives the target away"):
        assert part in words(shown.out)
    assert "not comparable" in words(shown.out)
    assert "incomplete: CART." in words(shown.out)
    assert "regbench run --dataset boston --model cart" in shown.err
    warned = cli("leaderboard --model dnn,gp,rf,cart --format csv").err
    assert "gives the target away" in warned
    assert "CART" in warned


def test_unrelated_experiments_are_ranked_apart(store):
    for dataset, models in {"boston": ["gp", "rf"], "yacht": ["cart", "linear"]}.items():
        for error, model in enumerate(models, start=1):
            store(dataset, model, error)
    places = {label: (row["dataset"], row["place"]) for label, row in records().items()}
    assert places["rf"] == ("boston", 2)
    assert places["cart"] == ("yacht", 1)


def test_one_model_is_no_leaderboard(store, cli):
    store("boston", "gp", 1)
    refused = cli("leaderboard")
    assert refused.status == 2
    assert "two models" in refused.err


def test_a_long_list_keeps_the_top_and_the_neighbours_of_your_row(store):
    for dataset in DATASETS[:5]:
        store(dataset, "linear", 20.5, protocol="holdout")
        store(dataset, "rf", 0.5, protocol="holdout")
    options = LeaderboardOptions(DATASETS[:5], paper="uci", table="1a", with_model="linear")
    (matrix,) = score_matrices(StoredRequest(options))
    published = [
        PublishedRow(f"Method {n}", "a survey", dict.fromkeys(DATASETS, n)) for n in range(2, 30)
    ]
    published.append(PublishedRow("Forest", "a survey", dict.fromkeys(DATASETS, 1), rerun="rf"))
    table = LeaderboardTable(Leaderboard(replace(matrix, published=published)), Commands())
    text = to_terminal(table.table(), width=80)
    assert re.findall(r"^ ?(\d+)\. ", text, re.M) == list(map(str, [*range(1, 11), 20, 21, 22]))
    assert " 1. Forest^" in text  # Its rerun does not enter a second time.
    assert "21. Linear*" in text
    assert "29 methods whose scores a survey published" in words(text)
    assert len(table.records()) == len(list(replace(table, top=None).table().rows)) == 30
