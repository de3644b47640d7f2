"""`--folds one-per-test-set`, and the verdict of a reduced result that is far ahead."""

import json

import numpy as np
import pytest
from scipy import stats

import regbench

FIVE = [0, 4, 8, 12, 16]
DNN_ON_WINE = {"paper": "cgclr", "table": "2", "dataset": "wine", "model": "dnn"}
PRINTED, TOLERANCE = 0.670, 0.03 * 0.670 + 0.0005


def record(**options):
    (found,) = json.loads(regbench.table(format="json", **options))
    return found


def test_a_run_takes_the_first_fold_of_each_test_set_and_can_be_completed(cli):
    options = {"dataset": "diabetes", "model": "linear", "jobs": 1, "quiet": True}
    some = regbench.run(**options, folds="one-per-test-set")
    assert list(some.fold) == FIVE
    folds = regbench.load("diabetes").folds
    assert sorted(np.concatenate([folds[number].test for number in FIVE])) == list(range(442))
    assert "¶ Run on one fold for each test set" in cli("table").out
    assert "15 of 20 folds to run" in cli("run --dataset diabetes --model linear --jobs 1").err
    every = regbench.export()
    assert list(every.rmse[FIVE]) == list(some.rmse)
    assert "¶" not in cli("table").out


def test_other_protocols_have_a_test_set_for_every_fold(cli):
    line = "run --dataset diabetes --model mean --protocol kfold:3 --dry-run --folds"
    assert cli(line, "one-per-test-set").out == cli(line, 3).out != cli(line, 2).out
    refusal = cli(line, "one-per-fold")
    assert refusal.status == 2
    assert "or one-per-test-set; not one-per-fold" in " ".join(refusal.err.split())


def test_it_gets_a_verdict_and_is_preferred_to_a_reduced_budget(store):
    store("wine", "dnn", 0.9, budget="lean")
    errors = np.full(20, 5.0)
    errors[FIVE] = [0.65, 0.66, 0.67, 0.68, 0.69]
    store("wine", "dnn", errors, folds=[*FIVE, 1, 2])  # Two further folds would unbalance it.
    found = record(**DNN_ON_WINE)
    assert (found["verdict"], found["state"]) == ("reproduced", "one per test set")
    assert (found["mean"], found["folds"]) == (pytest.approx(0.67), 5)
    expected = stats.t.interval(0.95, 4, 0.67, stats.sem(errors[FIVE]))
    assert (found["low"], found["high"]) == pytest.approx(expected)


@pytest.mark.parametrize("flaw", [{"folds": FIVE[:4]}, {"folds": FIVE, "failed": [1]}])
def test_a_missing_test_set_or_a_failed_fold_gets_none(store, flaw):
    store("wine", "dnn", PRINTED, **flaw)
    assert record(**DNN_ON_WINE)["verdict"] in ("incomplete", "failed")


@pytest.mark.parametrize(("share", "close"), [(-0.013, False), (-0.011, True), (0.011, True)])
def test_a_verdict_near_the_edge_is_called_close(store, share, close):
    store("wine", "dnn", PRINTED * (1 + share) + TOLERANCE, sd=0, folds=FIVE)
    assert (
        "could change their verdicts" in regbench.table(**DNN_ON_WINE, format="markdown")
    ) == close


def test_the_notes_tell_apart_rows_that_a_paper_labels_alike(store):
    for k, printed in (("small", 0.705), ("medium", 0.703)):
        store("wine", "sime", 0.97 * printed, sd=0, folds=FIVE, settings={"k": k})
    rows = ["sime/small", "sime/medium"]
    asked = {"paper": "cgclr", "table": "7", "dataset": "wine", "model": rows}
    text = regbench.table(**asked, versus="sime/medium", format="markdown")
    assert "S-IME, small coverage on WINE; S-IME, medium coverage on WINE." in text
    assert "better and worse than S-IME, medium coverage at 5%" in text
    assert text.count("| S-IME |") == 2


def test_its_wide_interval_earns_no_emphasis(store):
    store("wine", "cart", 1.0, sd=0.05)
    store("wine", "rf", 1.02 + np.repeat([0.1, -0.1, 0.1, -0.1, 0.0], 4))
    store("wine", "dnn", 1.04 + np.resize([0.0] * 4 + [0.04] * 4 + [-0.04] * 4, 20), folds=FIVE)
    lines = regbench.table(format="markdown").splitlines()
    assert {line.split("|")[1].strip() for line in lines if "| **" in line} == {
        "CART",
        "Random forest",
    }


def test_a_users_gate_accepts_it_only_when_asked(store, reference):
    store("wine", "dnn", PRINTED, sd=0, folds=FIVE)
    (judgement,) = regbench.check(**DNN_ON_WINE).judgements
    assert not judgement.passed
    assert judgement.reason == "5 of 20 folds, which is enough only with --folds one-per-test-set"
    assert regbench.check(**DNN_ON_WINE, folds="one-per-test-set").passed
    store("wine", "dnn", PRINTED, sd=0, folds=FIVE, to=reference)
    assert regbench.check(**DNN_ON_WINE, results="reference").passed


@pytest.mark.parametrize(
    ("share", "close", "advice"),
    [(0.005, True, "--folds 20 --budget"), (0.1, False, "--folds one-per-test-set --force")],
)
def test_the_gate_asks_for_the_other_folds_only_if_they_could_help(store, share, close, advice):
    store("wine", "dnn", PRINTED * (1 + share) + TOLERANCE, sd=0, folds=FIVE)
    (found,) = regbench.check(**DNN_ON_WINE, folds="one-per-test-set").records()
    assert found["outcome"] == "worse"
    assert found["reason"].startswith("one fold for each test set")
    assert ("could change this" in found["reason"]) == close
    assert advice in found["command"]


def test_the_gate_asks_for_no_more_folds_than_it_needs(store):
    def judged(**options):
        (found,) = regbench.check(**DNN_ON_WINE, **options).records()
        return found["reason"], "--folds one-per-test-set" in found["command"]

    store("wine", "cart", 1.0)
    assert judged(folds="one-per-test-set") == ("no result in this directory", True)
    store("wine", "dnn", PRINTED, folds=range(5))
    assert judged(folds="one-per-test-set") == ("2 of 5 folds", True)
    assert judged() == ("5 of 20 folds", False)


@pytest.mark.parametrize("folds", [FIVE, range(20)])
def test_a_run_says_when_a_reused_result_lacks_folds(store, reference, cli, folds):
    store("wine", "cart", 1.0, folds=folds, to=reference)
    line = "run --dataset wine --model cart --reuse-reference --dry-run"
    assert "Only one fold" not in cli(line, "--folds", "one-per-test-set").err
    said = " ".join(cli(line).err.split())
    assert "answer 1 of the cells" in said
    assert ("Only one fold for each test set was run in 1" in said) == (folds == FIVE)


@pytest.mark.parametrize(("rmse", "passed"), [(1.0, True), (1.2, False)])
def test_a_full_result_meets_an_earlier_one_on_the_folds_that_it_has(
    store, reference, rmse, passed
):
    store("wine", "cart", 1.0, folds=FIVE, to=reference)
    store("wine", "cart", rmse)
    assert regbench.check(against="reference", metric="rmse").passed == passed


@pytest.mark.parametrize(
    ("share", "verdict"), [(-0.031, "better"), (-0.029, "reduced budget"), (0.2, "reduced budget")]
)
def test_less_tuning_does_not_explain_a_far_better_score(store, share, verdict):
    store("wine", "dnn", PRINTED * (1 + share) - TOLERANCE, sd=0, budget="lean")
    assert record(**DNN_ON_WINE)["verdict"] == verdict
    assert "<sup>†</sup>" in regbench.table(**DNN_ON_WINE, format="markdown")
