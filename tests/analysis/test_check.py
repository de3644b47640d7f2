import shutil
from xml.etree import ElementTree

import numpy as np
import pytest

import regbench

CART = "check --paper cgclr --dataset concrete --model cart"
PILOT = "check --paper cgclr --dataset concrete --model pilot"
YACHT = np.random.default_rng(0).gamma(8, 0.62 / 8, 20)
"""Scores that vary between folds as yacht's do."""


def test_a_cell_printed_in_two_tables_passes_once(store, cli):
    store("concrete", "cart", 9.6)
    done = cli(CART)
    assert done.status == 0
    assert "Judged against the paper: 1 (1 reproduced)" in done.out


@pytest.mark.parametrize(
    ("rmse", "stored", "outcome"),
    [
        (10.0, {}, "worse; ours 10.000, expected 9.569 from the paper, tolerance 0.343"),
        (9.0, {}, "better; ours 9.000"),
        (9.6, {"folds": 19}, "incomplete (19 of 20 folds, which is enough only with --folds"),
        (9.6, {"folds": 16}, "incomplete (16 of 20 folds);"),
        (9.6, {"failed": [4]}, "failed (1 of 20 folds, fold 4 with: MemoryError: too big)"),
        (9.6, {"stale": True}, "stale (cart changed)"),
        (9.6, {"budget": "smoke"}, "smoke"),
        (9.6, {"settings": {"max_depth": 9}}, "other settings (found only cart(max_depth=9)"),
        (9.6, {"protocol": "holdout"}, "other settings (found only cart (holdout"),
        (9.6, {"seed": 7}, "other settings"),
    ],
)
def test_the_gate_fails_and_says_why(store, cli, rmse, stored, outcome):
    store("concrete", "cart", rmse, **stored)
    done = cli(CART)
    assert done.status == 1
    assert f"FAIL  cart on concrete, RMSE: {outcome}" in done.out
    assert "expected 9.569" in done.out
    assert "rerun: regbench run --dataset concrete --model cart --protocol nested-cv" in done.out


def test_the_reference_never_stands_in_for_a_missing_cell(store, reference, cli):
    store("concrete", "cart", 9.6, to=reference)
    done = cli(CART)
    assert (done.status, "missing" in done.out) == (1, True)


def test_another_row_of_the_paper_is_not_taken_for_other_settings(store):
    store("concrete", "mlr", 15.0, settings={"k": "small"})
    assert [j.outcome for j in regbench.check("concrete", "mlr", paper="cgclr").failures] == [
        "missing"
    ]


def test_a_damaged_file_fails(store, cli):
    store("concrete", "cart", 9.6).write_text("{")
    assert cli(CART).status == 1
    assert cli("check --against reference").status == 2


@pytest.mark.parametrize(("rmse", "status"), [(7.1, 0), (7.4, 1), (14.53, 1), (6.0, 1)])
def test_a_cell_with_an_erratum_is_held_to_the_reference(store, reference, cli, rmse, status):
    store("concrete", "pilot", 7.0, to=reference)
    store("concrete", "pilot", rmse)
    done = cli(PILOT)
    assert done.status == status
    assert "Judged against the paper: 0\nJudged against the reference: 1" in done.out


def test_a_reduced_cell_is_held_to_the_reference_at_the_same_budget(store, reference):
    store("bike", "dnn", 42.0, to=reference)
    store("bike", "dnn", 50.0, to=reference, budget="lean")
    store("bike", "dnn", 50.5, budget="lean")
    (judgement,) = regbench.check("bike", "dnn", paper="cgclr").judgements
    assert (judgement.basis, judgement.outcome) == ("earlier", "unchanged")


def test_the_command_offered_reruns_the_result_that_failed(store):
    store("housing", "dnn", 0.6)
    assert "--force --budget paper" in regbench.check("housing", "dnn", paper="cgclr").render()


def test_a_result_compared_with_itself_is_not_judged(store, reference, results, cli):
    store("concrete", "pilot", 7.0, to=reference)
    shutil.copytree(reference, results)
    for command in (PILOT, f"{PILOT} --against reference"):
        done = cli(command)
        assert (done.status, "Not judged: 1 (1 compared with itself)" in done.out) == (1, True)


def test_pairing_catches_what_the_published_tolerance_lets_through(store, reference, cli):
    store("yacht", "anchor-moe", YACHT, protocol="holdout", to=reference)
    store("yacht", "anchor-moe", YACHT * 1.05, protocol="holdout")
    command = "check --paper anchor-moe --table 4b --dataset yacht --model anchor-moe --format csv"
    assert "anchor-moe,,rmse,True,paper,reproduced" in cli(command).out
    for more in ("", "--folds 5"):
        assert cli(f"check --against reference {more}").status == 1
    assert cli("check --against reference --tolerance 0.06").status == 0


def test_against_a_directory_takes_the_first_folds_and_a_stale_baseline(store, tmp_path, cli):
    store("yacht", "cart", YACHT, stale=True, to=tmp_path / "before")
    store("yacht", "cart", YACHT * 1.01, folds=5, failed=[9])
    assert cli("check --folds 5 --against", tmp_path / "before").status == 0
    assert cli("check --folds 6 --against", tmp_path / "before").status == 1


def test_folds_that_blow_up_cannot_hide_in_their_own_noise(store, reference):
    store("yacht", "anchor-moe", YACHT, to=reference)
    store("yacht", "anchor-moe", YACHT + 1e4 * (np.arange(20) < 2))
    assert not regbench.check(against="reference", metric="rmse").passed


def test_a_gate_that_could_judge_nothing_fails(store, reference, cli):
    store("concrete", "pilot", 70.0)
    done = cli(PILOT)
    assert (done.status, "could be judged" in done.out) == (1, True)


def test_a_seed_narrows_a_regression_gate(store, reference, cli):
    store("concrete", "cart", 9.6)
    assert cli("check --against reference --seed 7").status == 2


def test_nll_is_gated_too(store, reference):
    store("yacht", "gp", 1.0, nll=0.2, to=reference)
    store("yacht", "gp", 1.0, nll=0.3)
    assert [j.score.metric for j in regbench.check(against="reference").failures] == ["nll"]
    store("yacht", "gp", 1.0, nll=None)
    assert [j.outcome for j in regbench.check(against="reference").failures] == ["no density"]


def test_a_regression_gate_with_nothing_to_compare_fails(store, cli):
    store("yacht", "cart", 1.0)
    assert "no earlier result" in cli("check --against reference").out
    assert cli("check --against reference").status == 1
    assert "missing" in cli("check --against reference --model cart,rf").out


def test_a_smoke_trial_is_passed_over_once_the_real_run_exists(store, reference, cli):
    store("yacht", "cart", 1.0, to=reference)
    store("yacht", "cart", 3.0, budget="smoke")
    assert cli("check --against reference").status == 1
    store("yacht", "cart", 1.0)
    assert cli("check --against reference").status == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("check", "Say what to check against"),
        ("check --against reference", "Nothing to check"),
        ("check --paper cgclr --table 12 --model cart", "Nothing to check"),
        ("check --against nowhere", "is neither"),
        ("check --paper cgclr --folds 5", "--folds needs --against"),
        ("check --against reference --tolerance 3", "0.03 is 3%"),
        ("check --against reference --tolerance nan", "0.03 is 3%"),
    ],
)
def test_bad_usage_exits_2(cli, command, message):
    done = cli(command)
    assert (done.status, message in done.err) == (2, True)


def test_junit_and_markdown_keep_names_as_text(store, reference, cli, awkward, tmp_path):
    model = "sklearn.linear_model:Ridge"
    store("yacht", model, 1.0, settings={"solver": awkward + "\x1b"}, to=reference)
    store("yacht", model, 1.2, settings={"solver": awkward + "\x1b"})
    done = cli("check --against reference --format markdown --junit", tmp_path / "junit.xml")
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert awkward in suite.find("testcase").get("name")
    assert "ours 1.200, expected 1.000" in suite.find("testcase/failure").get("message")
    assert "\n\n    regbench run --dataset yacht" in done.out
    assert "**Failed: 2 of 3 cells.**" in done.out
    assert r"a\_b &amp; 50% {x}\|&lt;b&gt;" in done.out
