"""`--paper tabarena`: a model among published methods, on a single split."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

import regbench
from regbench.papers import load_paper
from regbench.papers.methods import published_rows
from regbench.papers.published import published

REFERENCE = Path(__file__).parents[2] / "results" / "reference"
PAPER = load_paper("tabarena")
METHODS = {row.label: row for row in published_rows(PAPER, "rmse")}
WITH = {"paper": "tabarena", "with_model": "linear"}


def words(text):
    return " ".join(text.split())


def standings(**options):
    return {row["label"]: row for row in json.loads(regbench.leaderboard(**options, format="json"))}


@pytest.fixture
def on_the_split(store):
    def on_the_split(model, method, factor, **cell):
        cell |= {"protocol": "tabarena-lite", "bag": 8, "fold_count": 1}
        for dataset, score in METHODS[method].scores.items():
            store(dataset, model, [factor * score], folds=1, **cell)

    return on_the_split


@pytest.fixture
def stored(on_the_split):
    """A rerun that would lead if it were ranked, and a model just behind TabArena's CatBoost."""
    settings = PAPER.rows["lightgbm/tabarena"].settings
    on_the_split("lightgbm", "GBM (default)", 0.5, settings=settings)
    on_the_split("linear", "CAT (default)", 1.000001)


def test_the_published_scores_alone_give_the_known_ratings():
    board = standings(paper="tabarena")
    assert len(board) == 64
    assert {row["source"] for row in board.values()} == {"TabArena"}
    known = {"TA-TABPFN-3": 2073, "TABICLV2": 1993, "CAT": 1400, "GBM": 1197, "RF": 1000}
    assert {name: board[f"{name} (default)"]["elo"] for name in known} == pytest.approx(
        known, abs=1
    )


def test_each_rerun_is_judged_against_the_scores_that_are_ranked():
    reruns = {row.rerun: row for row in METHODS.values() if row.rerun}
    assert reruns.keys() == {name for name in PAPER.tables["1a"].rows if not PAPER.rows[name].added}
    for table, row, dataset in PAPER.places(tables=["1a"], models=list(reruns)):
        figure = published(PAPER, table, row, dataset, "rmse")
        assert abs(figure.best.mean - reruns[row].scores[dataset]) <= figure.best.rounding
        assert figure.tolerance == pytest.approx(0.03 * figure.best.mean + figure.best.rounding)


def test_every_command_gives_a_new_model_the_same_rank(stored):
    board = standings(**WITH)
    assert Counter(row["source"] for row in board.values()) == {"TabArena": 64, "local": 1}
    rank = board["linear"]["mean_rank"]
    ours = METHODS["CAT (default)"].scores
    complete = [row.scores for row in METHODS.values() if row.scores.keys() == ours.keys()]
    ahead = sum(scores[name] <= ours[name] for scores in complete for name in ours)
    assert rank == pytest.approx(1 + ahead / 11)

    table = json.loads(regbench.table(**WITH, table="1a", rank=True, format="json"))
    assert {row["mean_rank"] for row in table} == {rank, None}
    compared = json.loads(regbench.compare("linear", paper="tabarena", format="json"))
    assert {(row["first_rank"], row["second_rank"]) for row in compared} == {(rank, None)}
    texts = [text.get_text() for text in regbench.plot("ranks", **WITH).axes[0].texts]
    assert len(texts) == 65
    assert f"Linear ({rank:.2f})" in texts
    page = regbench.html_report(**WITH)
    assert f"{board['linear']['place']}. Linear" in page
    assert re.search("Among 65 models with full results.* TA-TABPFN-3 .default. has", page)


def test_the_leaderboard_fits_a_terminal_and_says_what_it_rests_on(stored, cli):
    text = cli("leaderboard --paper tabarena --with linear").out
    assert max(map(len, text.splitlines())) <= 80
    assert "Linear*" in text
    assert "Linear: bagged on 8 inner folds" in words(text)
    assert "This is one split of 11 datasets: the median interval is" in words(text)
    assert "TabArena published on the same rows. Its time is the published" in words(text)
    assert "for want of a score: 4 published methods" in words(text)


def test_the_methods_follow_the_datasets_and_stay_out_of_other_metrics(stored):
    small = standings(**WITH, dataset=["tabarena-fish", "tabarena-wine"])
    assert len(small) == 68 + 1
    assert list(standings(**WITH, metric="crps")) == ["LightGBM", "linear"]


@pytest.mark.parametrize(("metric", "table"), [("nll", "1b"), ("crps", "1c")])
def test_every_rival_learns_its_spread_where_distributions_are_ranked(metric, table, cli):
    text = cli(f"leaderboard --paper tabarena --metric {metric} --results {REFERENCE}").out
    assert f"Table {table};" in text
    assert re.search(r"\d\. Random forest \(bagged\)", text)
    assert "‡" not in text
    assert text.count("Model  ") == 1  # All its columns fit side by side.


def test_the_rest_of_a_long_name_is_indented(cli):
    assert "\n    (extreme, 4h)^\n" in cli("leaderboard --paper tabarena").out


def test_one_split_has_no_spread_and_no_test(stored, cli):
    table = words(regbench.table(**WITH, format="markdown"))
    assert "One split gives no spread" in table
    assert "±" not in table
    assert "Food_Delivery_Time and QSAR-TID-11" in table.replace("\\", "")
    assert "single split" in words(cli("table --paper tabarena --with linear --versus linear").err)
    methods = words(cli("cite --paper tabarena --with linear --methods").out)
    assert "Each score is from one split" in methods
    assert "One split allows no paired test" in methods
    assert "The ranks include 64 methods" in methods
    assert "The final fit" not in methods  # Every model is bagged, so none is refitted.
    records = json.loads(regbench.table(**WITH, format="json"))
    assert {(x["standard_error"], x["published_standard_error"]) for x in records} == {(None, None)}
