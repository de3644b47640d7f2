"""What "reproduced" and emphasis take."""

import json

import numpy as np
import pytest
from scipy import stats

import regbench

PAPER = """\
name: Trees
title: On trees
protocol: holdout
datasets: {yacht: {}}
rows: {cart: {}, rf: {}, ldt: {}, linear: {}, mean: {}}
tables:
  1:
    title: Errors
    spread: se
    emphasis: overlap
    groups: {Trees: [cart, rf, ldt], Others: [linear, mean]}
    published: {cart: ["10.0 ± 1.0"], rf: ["10.0 ± 0.1"], ldt: ["10.0 ± 0.1"]}
  2:
    title: Likelihoods
    metric: nll
    spread: se
    rows: [cart, rf, ldt]
    published: {cart: ["0.24 ± 0.42"]}
notes:
  - {kind: known gap, rows: [rf], evidence: Cause not found.}
  - {kind: erratum, rows: [ldt], evidence: The logs say otherwise.}
"""
NOISE = stats.zscore(np.random.default_rng(0).normal(size=20), ddof=1)


@pytest.fixture
def table(tmp_path):
    (tmp_path / "paper.yaml").write_text(PAPER, encoding="utf-8")
    return lambda **options: regbench.table(paper=str(tmp_path / "paper.yaml"), **options)


@pytest.mark.parametrize(
    ("model", "number", "score", "verdict"),
    [
        ("cart", 1, 11.04, "reproduced"),  # 10% and the rounding are 1.05.
        ("cart", 1, 11.06, "uninformative"),
        ("cart", 1, 8.94, "uninformative"),
        ("cart", 1, 13.0, "worse"),
        ("cart", 2, 0.49, "reproduced"),
        ("cart", 2, 0.50, "uninformative"),
        ("cart", 2, -0.32, "uninformative"),
        ("rf", 1, 10.3, "reproduced"),
        ("rf", 1, 10.4, "known gap"),
        ("ldt", 1, 10.0, "erratum"),
    ],
)
def test_reproduced_means_close(store, table, model, number, score, verdict):
    store("yacht", model, abs(score), nll=score, protocol="holdout")
    records = json.loads(table(table=number, model=model, format="json"))
    assert [record["verdict"] for record in records] == [verdict]


def emphasised(render, **options):
    """The rows in bold, and those underlined."""
    rows = [x for x in render(format="markdown", **options).splitlines() if x.startswith("| ")]
    return [[row.split()[1] for row in rows if mark in row] for mark in ("**", "<ins>")]


@pytest.mark.parametrize("flaw", [None, {"folds": 5}, {"stale": True}, {"failed": [0]}])
def test_a_group_with_a_cell_to_run_has_no_emphasis(store, table, flaw):
    for model, rmse in {"cart": 5.0, "rf": 9.0, "linear": 6.0, "mean": 12.0}.items():
        store("yacht", model, rmse, protocol="holdout")
    if flaw:
        store("yacht", "ldt", 20.0, protocol="holdout", **flaw)
    assert emphasised(table) == [["Linear"], []]
    assert "on a dataset where a rival lacks a full result" in table(format="markdown")
    assert ". Nothing is emphasised" in " ".join(table().split())
    store("yacht", "ldt", 20.0, protocol="holdout")
    assert emphasised(table) == [["CART", "Linear"], ["CART"]]


def test_a_score_that_no_run_can_give_withholds_nothing(store, table):
    for model, nll in {"cart": 1.0, "rf": 2.0, "ldt": None}.items():
        store("yacht", model, 5.0, nll=nll, protocol="holdout")
    assert emphasised(table, table=2) == [["CART"], []]


@pytest.mark.parametrize(
    ("mean", "times", "bold"), [(10.15, 2.9, True), (10.15, 3.1, False), (10.05, 9, True)]
)
def test_a_vague_interval_earns_no_emphasis(store, table, mean, times, bold):
    best, other = 10 + 0.1 * NOISE, mean + 0.1 * times * NOISE
    (_, top), (bottom, _) = (
        stats.t.interval(0.95, 19, x.mean(), stats.sem(x)) for x in (best, other)
    )
    assert bottom < top
    for model, rmse in {"cart": best, "rf": other, "ldt": 20.0}.items():
        store("yacht", model, rmse, protocol="holdout")
    assert ("Random" in emphasised(table)[0]) == bold
    assert ("3 times as wide" in table(format="markdown")) != bold
