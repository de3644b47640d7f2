"""`table --rank` and `--versus`."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import regbench
from regbench.protocols import find_protocol

REFERENCE = Path(__file__).parents[2] / "results" / "reference"
RIDGE = "sklearn.linear_model:Ridge"
DATASETS = ["boston", "yacht", "energy"]
SCORES = {"cart": [3, 1, 3], "gp": [1, 2, 1], "linear": [2, 2, 2]}


@pytest.fixture
def three(store):
    for model, scores in SCORES.items():
        for dataset, score in zip(DATASETS, scores, strict=True):
            store(dataset, model, score, nll=-score, protocol="holdout")


def records(**options):
    return json.loads(regbench.table(format="json", **options))


def ranks(**options):
    return {row["label"]: row["mean_rank"] for row in records(rank=True, **options)}


def rows(**options):
    lines = regbench.table(format="markdown", **options).splitlines()
    cells = [line.strip("| ").split(" | ") for line in lines if line.startswith("|")]
    return {name: rest for name, *rest in cells[2:]}


def test_rows_are_sorted_by_mean_rank_and_ties_share_theirs(three):
    found = rows(dataset=DATASETS, model=list(SCORES), rank=True)
    assert [(name, row[-1]) for name, row in found.items()] == [
        ("Gaussian process", "1.50"),
        ("Linear", "2.17"),
        ("CART", "2.33"),
    ]
    compared = json.loads(regbench.compare(list(SCORES), format="json"))
    assert {row["second"]: row["second_rank"] for row in compared}.items() <= ranks().items()


def test_the_first_metric_sorts_and_each_has_its_own_ranks(three):
    found = rows(metric=["nll", "rmse"], combine=True, rank=True)
    assert list(found) == ["CART", "Linear", "Gaussian process"]
    assert (found["CART"][3], found["CART"][7]) == ("1.67", "2.33")


def test_rows_stay_in_their_groups(three):
    found = rows(model=list(SCORES), group=["A", "B", "A"], rank=True)
    assert list(found) == ["_A_", "Linear", "CART", "_B_", "Gaussian process"]


@pytest.mark.parametrize(
    "flaw", [{"folds": 15}, {"budget": "smoke"}, {"stale": True}, {"failed": [3]}]
)
def test_a_dataset_with_one_complete_result_is_left_out_of_the_ranks(store, flaw):
    store("boston", "cart", 2.0), store("boston", "gp", 1.0)
    store("yacht", "cart", 1.0, **flaw), store("yacht", "gp", 2.0)
    options = {"dataset": ["boston", "yacht"], "model": ["cart", "gp", "linear"]}
    assert ranks(**options) == {"gp": 1, "cart": 2, "linear": None}
    text = regbench.table(rank=True, format="markdown", **options)
    assert "over 1 dataset; 1 is the best. Not ranked, because a score is missing" in text
    assert "or incomplete: Linear. The ranks leave out yacht," in text


def test_a_row_that_a_paper_defines_on_some_datasets_costs_the_others_none(three, tmp_path):
    paper = tmp_path / "paper.yaml"
    paper.write_text(
        "name: P\ntitle: P\nprotocol: holdout\ndatasets: {boston: {}, yacht: {}, energy: {}}\n"
        "rows: {linear: {}, cart: {}, gp: {without: [energy]}}\n"
        "tables: {1: {title: Errors, rows: [linear, cart, gp]}}\n"
    )
    expected = {"linear": pytest.approx(4 / 3), "cart": pytest.approx(5 / 3), "gp": None}
    assert ranks(paper=str(paper)) == expected
    compared = regbench.compare("linear", paper=str(paper), format="json")
    assert {row["second"]: row["second_rank"] for row in json.loads(compared)} == {
        name: expected[name] for name in ("cart", "gp")
    }
    for text in (
        regbench.table(paper=str(paper), rank=True, format="markdown"),
        regbench.compare("linear", paper=str(paper), format="markdown"),
        regbench.html_report(paper=str(paper)),
    ):
        assert "over 3 datasets" in text
        assert "Not ranked, because a score is missing or incomplete" in text
    assert ranks(paper=str(paper), dataset=["boston", "yacht"])["gp"] == 1.75


def test_a_model_without_a_density_is_unranked_for_that_reason():
    asked = {"paper": "uci", "metric": "nll", "results": REFERENCE, "format": "markdown"}
    models = ["ngboost", "gp", "quantile-forest", "tabm"]
    text = regbench.leaderboard(**asked, model=models)
    assert "because samples and quantiles have no density: Quantile forest." in text
    assert "because a score is missing or incomplete: TabM." in text


def test_rows_that_share_no_dataset_have_no_rank(store):
    store("boston", "cart", 2.0), store("yacht", "gp", 1.0)
    assert set(ranks().values()) == {None}
    assert "No ranks" in regbench.table(rank=True)


def test_a_rank_on_reduced_tuning_is_marked(store):
    store("bike", "dnn", 50.0, budget="lean"), store("bike", "cart", 40.0)
    assert [row[-1] for row in rows(rank=True).values()] == ["1.00", "2.00<sup>†</sup>"]


def test_marks_follow_the_corrected_test_after_holms_adjustment(store):
    wobble = np.resize([0.1, -0.1], 20)
    shifts = {"gp": -0.5, "linear": 0.5, "mean": 0.129, "ldt": 0.0}
    store("boston", "cart", 3.0, sd=0, protocol="holdout")
    for model, shift in shifts.items():
        store("boston", model, 3.0 + shift + wobble, protocol="holdout")
    error = wobble.std(ddof=1) * np.sqrt(1 / 20 + 1 / 9 + 0.15)
    p = 2 * stats.t.sf(0.129 / error, 19)
    assert p < 0.05 < 2 * p  # Alone, it would be marked.
    found = {row["label"]: row for row in records(versus="cart")}
    assert (found["mean"]["p"], found["mean"]["p_holm"]) == pytest.approx((p, 2 * p))
    assert (found["cart"]["versus"], found["cart"]["outcome"]) == ("cart", None)
    marks = {name: {"△", "▽"} & set(cell) for name, (cell,) in rows(versus="cart").items()}
    assert {name: mark for name, mark in marks.items() if mark} == {
        "Gaussian process": {"△"},
        "Linear": {"▽"},
    }


@pytest.mark.parametrize("protocol", ["holdout", "nested-cv"])
def test_it_names_the_protocols_test_and_agrees_with_compare(store, protocol):
    generator = np.random.default_rng(0)
    for number, model in enumerate(SCORES):
        for dataset in DATASETS:
            store(dataset, model, generator.normal(3 + number / 5, 0.2, 20), protocol=protocol)
    ours = {(x["label"], x["dataset"]): x["p_holm"] for x in records(versus="cart") if x["p"]}
    compared = json.loads(regbench.compare(list(SCORES), format="json"))
    assert ours == pytest.approx({(x["second"], x["dataset"]): x["p_holm"] for x in compared})
    for caption in (None, "Mine."):
        text = regbench.table(versus="cart", caption=caption, format="markdown")
        assert f"than CART at 5%, by a {find_protocol(protocol).test}" in text


@pytest.mark.parametrize("flawed", ["cart", "gp"])
@pytest.mark.parametrize("flaw", [{"folds": 15}, {"budget": "smoke"}])
def test_a_test_takes_two_full_results(store, flawed, flaw):
    for model, score in {"cart": 9.0, "gp": 1.0}.items():
        store("boston", model, score, **(flaw if model == flawed else {}))
    assert "△" not in rows(versus="cart")["Gaussian process"][0]
    text = regbench.table(versus="cart", format="markdown")
    assert "Not tested, since a test takes two full results: Gaussian process on boston." in text


@pytest.mark.parametrize(
    ("versus", "label"),
    [
        ("Ours", "Ours"),
        (RIDGE, "Ours"),
        (f"{RIDGE}(alpha=2)", "Ours"),
        ("cart", "cart"),
        ("CART", "cart"),
        ("cart(max_depth=2)", "cart(max_depth=2)"),
        ("cgclr, proxy", "cgclr, proxy"),
    ],
)
def test_the_baseline_is_named_by_its_label_or_its_model(store, versus, label):
    store("boston", "cart", 2.0)
    models = [f"{RIDGE}(alpha=2)", "cart", "cart(max_depth=2)", "cgclr"]
    found = records(dataset="boston", model=models, label="Ours", versus=versus)
    assert {row["versus"] for row in found} == {label}


def test_a_papers_row_is_named_by_its_id_and_a_table_without_it_says_so(fill, cli):
    fill("anchor-moe", ["4a", "6"])
    done = cli("table --paper anchor-moe --table 4a,6 --versus ngboost --format markdown")
    assert done.out.count("worse than NGBoost") == 1
    assert "Table 6 has no row ngboost" in done.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model cart,gp --versus cartt", "Did you mean 'cart'"),
        ("--model cart,gp --versus xgboost", "Choose from: cart, gp"),
        ("--model cart,cgclr --versus cgclr", "Name one of: cgclr, codebook; cgclr, proxy"),
        ("--model cart,gp --versus cart --protocol time:AGE", "has no paired test"),
    ],
)
def test_a_baseline_that_cannot_serve_is_refused(cli, options, message):
    done = cli(f"table --dataset boston {options}")
    assert (done.status, done.out) == (2, "")
    assert message in done.err
