"""`--paper uci`: quoted rows, and a dataset with fewer splits."""

import json
from pathlib import Path

import numpy as np
import pytest

import regbench
from regbench import UsageError

PAPER = """\
name: Survey
title: A survey
protocol: holdout
datasets: {diabetes: {protocol: "holdout:3"}, yacht: {}}
rows: {linear: {}, mean: {}}
origins:
  linear: {source: Its own paper, first_hand: true, same_splits: true, except_on: [yacht]}
  oracle: {label: Oracle, source: A thesis, first_hand: false, same_splits: false}
tables:
  1a:
    title: Errors
    rows: [linear, mean]
    published: {linear: ["54.0 ± 3.0", "9.0"], oracle: ["0.1 ± 0.0", "0.2"]}
  1b: {title: Distributions, metric: crps, rows: [linear, mean]}
"""


@pytest.fixture
def paper(tmp_path, store):
    for model, rmse in {"linear": 9.0, "mean": 15.0}.items():
        store("yacht", model, rmse, protocol="holdout")
    (tmp_path / "paper.yaml").write_text(PAPER, encoding="utf-8")
    return str(tmp_path / "paper.yaml")


def test_a_quoted_row_enters_no_test_rank_or_emphasis(paper):
    asked = {"paper": paper, "dataset": "yacht", "rank": True, "versus": "mean", "combine": True}
    text = regbench.table(format="markdown", **asked)
    (line,), (oracle,) = (
        [x for x in text.splitlines() if x.startswith(f"| {name}")] for name in ("Linear", "Oracle")
    )
    assert "**9.0" in line
    assert "| 1.00" in line
    assert "0.2" in oracle
    assert not set("*△▽") & set(oracle)
    assert "over 1 test." in text
    assert "Oracle: A thesis. The figures are second-hand, and are not known to use our" in text
    assert "paper. The figures are first-hand, and use our splits except on yacht." in text
    assert "Oracle" not in regbench.table(published=False, **asked)
    (record,) = (
        x for x in json.loads(regbench.table(format="json", **asked)) if x["state"] == "quoted"
    )
    assert (record["published"], record["mean"], record["mean_rank"]) == (0.2, None, None)
    with pytest.raises(UsageError):
        regbench.table(paper=paper, versus="Oracle")


@pytest.mark.parametrize(("decimals", "printed"), [("published", "9.0 "), ("own", "9.00 ")])
def test_reruns_may_have_more_decimals_than_the_figures_beside_them(paper, decimals, printed):
    text = PAPER.replace("title: Errors", f"title: Errors\n    decimals: {decimals}")
    Path(paper).write_text(text, encoding="utf-8")
    assert f"| Linear | **{printed}" in regbench.table("yacht", paper=paper, format="markdown")


def test_a_dataset_with_fewer_splits_is_run_judged_and_joined_on_those(paper):
    asked = {"paper": paper, "dataset": "diabetes"}
    rows = regbench.run(model="linear", with_model="cart", jobs=1, **asked)
    assert (len(rows), set(rows.protocol)) == (6, {"holdout:3"})
    whole = regbench.run("diabetes", "linear", protocol="holdout", folds=3, jobs=1)
    np.testing.assert_array_equal(rows.rmse[rows.model == "linear"], whole.rmse)

    cells = regbench.table(table="1a", with_model="cart", format="frame", **asked).set_index(
        "label"
    )
    assert list(cells.state[["linear", "cart"]]) == ["complete", "complete"]
    assert cells.published_standard_error["linear"] == pytest.approx(3 / 3**0.5)
    assert regbench.check(table="1a", model="linear", **asked).passed
    assert "and the first 3 on diabetes" in regbench.table(paper=paper, format="markdown")


@pytest.mark.parametrize("protocol", ["holdout:1", "holdout:21", "holdout:five"])
def test_holdout_is_cut_only_to_splits_that_it_has(protocol):
    with pytest.raises(UsageError, match="first 2 to 20"):
        regbench.load("diabetes", protocol=protocol)


def test_the_shipped_benchmark_compiles_with_its_quoted_rows(typeset):
    text = typeset(regbench.table(paper="uci", format="latex", standalone=True))
    assert "TreeFlow" in text
    assert "TabPFN" not in text
