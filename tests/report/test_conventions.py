"""The ± and the bold mean one thing throughout a manuscript."""

import re

import numpy as np
import pytest

import regbench
from regbench.report.figures.looks import BLACK, looks

SPLITS = np.random.default_rng(0).normal(0, 1, 20)
"""How hard each fold is, for every model alike."""

JITTER = np.resize([0.05, -0.05], 20)


def rows(**options):
    lines = regbench.table(format="markdown", **options).splitlines()
    return [line.split(" | ")[1].rstrip(" |") for line in lines if " ± " in line and line[0] == "|"]


def test_a_manuscripts_cells_are_the_same_with_and_without_the_paper(store):
    models = {"rf": 8 + SPLITS, "cart": 8.01 + SPLITS + JITTER, "pilot": 9 + SPLITS + JITTER}
    for model, scores in models.items():
        store("concrete", model, scores)
    options = {"dataset": "concrete", "model": list(models), "published": False}
    assert rows(paper="cgclr", **options) == rows(**options)
    assert ["**" in cell for cell in rows(**options)] == [True, True, False]


@pytest.mark.parametrize("paper", [None, "cgclr"])
def test_a_cell_that_is_significantly_worse_is_not_bold_though_intervals_overlap(store, paper):
    store("concrete", "rf", 8 + SPLITS)
    store("concrete", "xgboost", 8.3 + SPLITS + JITTER)
    options = {"dataset": "concrete", "model": ["rf", "xgboost"], "paper": paper}
    lines = regbench.table(versus="rf", format="markdown", **options).splitlines()
    (worse,) = (line for line in lines if line.startswith("| XGB"))
    assert "▽" in worse
    assert "**" not in worse
    assert ["**" in cell for cell in rows(published=False, **options)] == [True, False]


def test_a_noisy_leader_does_not_lend_its_bold_to_a_beaten_model(store):
    store("yacht", "rf", 8 + 8 * JITTER)
    store("yacht", "cart", 8.05 + JITTER / 10)
    store("yacht", "mean", 8.1 + JITTER / 5)
    assert ["**" in cell for cell in rows(model=["rf", "cart", "mean"])] == [True, True, False]


def test_a_noisy_score_is_not_bold_behind_a_steady_one_that_is_beaten(store):
    wobble = np.resize([1, -1], 20)
    store("yacht", "gp", 1.0 + 0.2 * wobble, protocol="holdout")
    store("yacht", "rf", 1.05 + 0.2 * wobble, protocol="holdout")
    store("yacht", "cart", 1.1 - 0.2 * wobble, protocol="holdout")
    assert regbench.compare(["cart", "gp"], format="frame").outcome.item() == "undecided"
    rows = regbench.table(format="markdown").splitlines()
    assert [row.split("|")[1].strip() for row in rows if "| **" in row] == ["Gaussian process"]


def test_the_uci_table_does_not_make_the_leader_of_a_weak_group_bold(store):
    for model, rmse in {
        "gp": 1.0,
        "distforest": 3.0,
        "stack": 2.0,
        "anchor-moe-crossfit": 4.0,
    }.items():
        store("yacht", model, rmse + JITTER / 10, protocol="holdout")
    models = ["gp", "distforest", "stack", "anchor-moe-crossfit"]
    lines = regbench.table("yacht", models, paper="uci", table="1a", format="markdown").splitlines()
    assert [x.split("|")[1].strip() for x in lines if "| **" in x] == ["Gaussian process"]


def test_a_table_of_one_model_has_no_key_to_emphasis(store):
    store("concrete", "rf", 8 + SPLITS)
    store("concrete", "cart", 9 + SPLITS)
    texts = [regbench.table("concrete", x, format="markdown") for x in (["rf"], ["rf", "cart"])]
    assert ["Bold:" in text for text in texts] == [False, True]


def test_a_metric_gives_one_table(store):
    store("yacht", "gp", 1.0, protocol="holdout")

    def titles(metric):
        text = regbench.table(paper="uci", dataset="yacht", metric=metric, format="markdown")
        return re.findall(r"(?m)^UCI, ([^:.]+)", text)

    assert titles("mae") == ["the rows of Table 1a"]
    assert titles(["crps", "rmse"]) == ["Table 1c", "Table 1a"]


def test_each_of_the_users_models_is_black_whatever_is_beside_it():
    found = looks(["a.py:A", "gp", "b.py:B", "a.py:A"], [1, 0, 0, 0])
    assert [look.colour == BLACK for look in found] == [False, False, True, True]
    assert len(set(found)) == 4


@pytest.mark.parametrize("function", ["table", "compare", "html_report", "leaderboard", "check"])
def test_quiet_prints_nothing(store, capsys, function):
    for protocol in ("holdout", "nested-cv"):
        store("yacht", "cart", 2.0, protocol=protocol)
        store("yacht", "rf", 1.0, protocol=protocol)
    options = {"against": "reference"} if function == "check" else {}
    for quiet in (True, False):
        getattr(regbench, function)(model=["cart", "rf"], quiet=quiet, **options)
        assert bool(capsys.readouterr().err) != quiet
