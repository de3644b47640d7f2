import re

import pytest

from regbench.core.errors import UsageError
from regbench.papers import load_paper
from regbench.papers.figure import Figure

PAPER = """\
name: Trees
title: On trees
protocol: holdout
datasets:
  yacht: {}
  boston: {}
rows:
  cart: {grid: {max_depth: [2, 3]}, per_dataset: {boston: {settings: {max_depth: 5}}}}
  linear: {}
tables:
  1:
    title: Errors
    rows: [cart, linear]
    published:
      cart: ["1.0 ± 0.1", "4.0 ± 0.2"]
notes:
  - {kind: known gap, rows: [cart], evidence: Cause not found.}
claims:
  - {statement: Trees win, table: 1, row: cart, beats: [linear]}
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "paper.yaml").write_text(text, encoding="utf-8")
        return load_paper(str(tmp_path / "paper.yaml"))

    return load


def test_a_datasets_recipe_replaces_the_rows(load):
    yacht, boston = load(PAPER).cells(models=["cart"])
    assert (yacht.settings, yacht.grid) == ({}, {"max_depth": [2, 3]})
    assert (boston.settings, boston.grid) == ({"max_depth": 5}, {})


def test_a_models_file_is_found_beside_the_paper(load, tmp_path):
    (tmp_path / "mine.py").touch()
    paper = load(PAPER.replace("linear: {}", "linear: {model: 'mine.py:Mine'}"))
    assert paper.cell("linear", "yacht").model == f"{tmp_path / 'mine.py'}:Mine"


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("holdout", "hold-out", 3, "Did you mean 'holdout'"),
        ("{boston: {set", "{bostn: {set", 8, "Did you mean 'boston'"),
        ("linear: {}", "linear: {model: lineal}", 9, "Did you mean 'linear'"),
        ("linear: {}", "linear: {output: proxy}", 9, "Unknown output 'proxy'"),
        ("{max_depth: 5}", "{max_dept: 5}", 8, "Did you mean 'max_depth'"),
        ("linear: {}", "linear: {labell: OLS}", 9, "the nearest is 'label'"),
        ("[cart, linear]", "[cart, liner]", 13, "Did you mean 'linear'"),
        ("[cart, linear]", "[cart, linear, cart]", 11, "listed twice"),
        ('"1.0 ± 0.1", ', "", 15, "1 figures for 2 datasets"),
        ('"1.0 ± 0.1"', "1.0", 15, "in quotes"),
        ("1.0 ± 0.1", "[2, 1]", 15, "is not a figure"),
        (", evidence: Cause not found.", "", 17, "'evidence' is missing"),
        ("known gap", "correction", 17, "needs a `figure` or a `unit`"),
        ("known gap", "correction, figure: '1.1'", 17, "one row and one dataset"),
        ("known gap", "correction, unit: nll_z", 17, "is not of NLL"),
        ("rows: [cart], ev", "rows: [linear], ev", 17, "selects no published figure"),
        ("table: 1", "table: 2", 19, "Unknown table '2'"),
        ("beats: [linear]", "beats: [cart]", 19, "listed twice"),
    ],
)
def test_a_mistake_is_reported_at_its_place(load, right, wrong, line, message):
    assert right in PAPER
    with pytest.raises(UsageError, match=rf"paper.yaml, line {line}\b.*{re.escape(message)}"):
        load(PAPER.replace(right, wrong))


@pytest.mark.parametrize(
    ("text", "mean", "error", "decimals"),
    [
        ("5.30 ± 0.447", 5.3, 0.1, 2),
        ("−5.3 +/- 0.1 (se)", -5.3, 0.1, 1),
        ("[4.791, 5.209]", 5.0, 0.1, 3),
        ("12", 12, 0, 0),
    ],
)
def test_figures_are_read_with_their_precision(text, mean, error, decimals):
    figure = Figure.parse(text, spread="sd")
    assert (figure.mean, figure.estimate.error) == pytest.approx((mean, error), abs=2e-4)
    assert figure.decimals == decimals


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ("{A: {scores: [1.0]}}", "1 figures for 2 datasets"),
        ("{A: {scores: [1, null], seconds: [1, 2, 3]}}", "3 figures for 2 datasets"),
        ("{A: {scores: [1, 2], rerun: carts}}", "Did you mean 'cart'"),
        ("{A: {scores: [1, 2], model: cartt}}", "Did you mean 'cart'"),
        ("{A: {scores: [1, 2], rerun: cart}, B: {scores: [1, 2], rerun: cart}}", "listed twice"),
    ],
)
def test_a_mistake_in_a_leaderboard_is_named(load, methods, message):
    with pytest.raises(UsageError, match=message):
        load(f"{PAPER}leaderboard: {{source: A survey, methods: {methods}}}\n")
