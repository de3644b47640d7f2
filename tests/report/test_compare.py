import json

import numpy as np
import pytest
from scipy import stats

import regbench

A, B = np.random.default_rng(0).normal([[5.0], [5.5]], 0.3, size=(2, 20))
RIDGE = "sklearn.linear_model:Ridge"


def compared(*arguments, **options):
    return json.loads(regbench.compare(*arguments, format="json", **options))


def test_tests_are_corrected_and_adjusted_over_all_that_are_shown(store):
    for dataset, second in (("yacht", B), ("boston", A[::-1])):
        store(dataset, "cart", A, protocol="holdout")
        store(dataset, "rf", second, protocol="holdout")
    boston, yacht = compared(["cart", "rf"])
    t = (A - B).mean() / np.sqrt((1 / 20 + 1 / 9 + 0.15) * (A - B).var(ddof=1))
    assert yacht["p"] == pytest.approx(2 * stats.t.sf(abs(t), 19))
    assert yacht["p_holm"] == pytest.approx(2 * yacht["p"])
    assert (yacht["outcome"], boston["outcome"]) == ("better", "undecided")


def test_only_shared_folds_count(store, cli):
    store("yacht", "cart", A)
    store("yacht", "rf", B, folds=6)
    (test,) = compared(["cart", "rf"])
    assert (test["folds"], test["first_mean"]) == (6, pytest.approx(A[:6].mean()))
    assert "6/20 folds" in cli("compare --model cart,rf").out


def test_a_stale_result_is_not_tested(store):
    store("yacht", "cart", A, stale=True)
    store("yacht", "rf", B)
    assert [(t["outcome"], t["p"]) for t in compared(["cart", "rf"])] == [("stale", None)]


def test_a_users_model_meets_the_papers_reference_rows(store, reference, cli):
    store("concrete", "cgclr", B, to=reference)
    store("concrete", RIDGE, A - 1)
    tests = {t["second"]: t for t in compared(RIDGE, "concrete", paper="cgclr", label="Mine")}
    assert len(tests) == 14
    assert (tests["cgclr"]["first"], tests["cgclr"]["outcome"]) == ("Mine", "better")
    assert (tests["cgclr"]["second_source"], tests["rf"]["outcome"]) == ("reference", "not run")
    assert "°" in cli(f"compare --model {RIDGE},cgclr").out


def test_a_model_stored_only_with_a_papers_recipe_is_found_and_labelled(store, reference):
    recipe = {"learning_rate": 0.0007, "n_estimators": 5000}
    store("boston", "ngboost", A, protocol="holdout", settings=recipe, to=reference)
    store("boston", "anchor-moe", B, protocol="holdout", to=reference)
    (test,) = compared(["anchor-moe", "ngboost"])
    assert (test["second"], test["outcome"]) == ("ngboost (paper's recipe)", "worse")


def test_ranks_and_their_diagram(store, cli, tmp_path, awkward):
    for dataset in ("yacht", "boston", "energy", "concrete"):
        for rmse, model in enumerate(("rf", "cart", "linear"), 1):
            store(dataset, model, float(rmse), folds=15 if dataset == "concrete" else 20)
    names = (
        "--label",
        f"{awkward} $x^$",
        "--label=cart",
        "--label=rf",
        "--diagram",
        tmp_path / "ranks.svg",
    )
    text = cli("compare --model linear,cart,rf --all-pairs", *names).out
    assert "Mean ranks over 3 datasets" in text
    assert f"p = {stats.chi2.sf(6, 2):.3f}" in text
    assert "The ranks leave out concrete" in text
    assert "A: cart; B: rf" in text
    assert "a_b &amp; 50% {x}|&lt;b&gt; $x^$ (3.00)" in (tmp_path / "ranks.svg").read_text()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("compare --model cart", "two models or more"),
        ("compare --model cart,rf", "no result of cart, rf"),
        ("compare --model cart,rf --dataset bike --diagram x.pdf", "two datasets or more"),
        ("compare --model cart,rf --dataset bike --metric nll,crps", "one --metric"),
    ],
)
def test_bad_usage_exits_2(cli, command, message):
    done = cli(command)
    assert (done.status, message in done.err) == (2, True)
