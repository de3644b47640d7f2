"""How readers treat a raced result."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import regbench
from regbench.analysis import cell_score
from regbench.models.specs import registered

CELL = {"paper": "cgclr", "dataset": "bike", "model": "xgboost"}


def record(**options):
    (found,) = json.loads(regbench.table(format="json", **CELL | options))
    return found


@pytest.fixture
def validate(monkeypatch):
    def validate(validated):
        specs = {
            name: replace(spec, rungs=spec.rungs and replace(spec.rungs, validated=validated))
            for name, spec in registered().items()
        }
        monkeypatch.setattr(cell_score, "registered", lambda: specs)

    return validate


def test_a_full_grid_is_preferred_to_a_race_and_that_to_a_reduced_budget(store):
    store("bike", "xgboost", 3.0, budget="lean")
    assert record()["mean"] == pytest.approx(3)
    store("bike", "xgboost", 4.0, search="race")
    assert (record()["mean"], record()["search"]) == (pytest.approx(4), "race")
    assert regbench.table(format="markdown").count("XGBoost") == 1
    store("bike", "xgboost", 5.0)
    assert (record()["mean"], record()["search"]) == (pytest.approx(5), "grid")
    assert record(search="race")["mean"] == pytest.approx(4)


def test_a_validated_race_gets_a_verdict_under_its_own_mark_and_count(store, validate):
    store("bike", "xgboost", record()["published"], search="race")
    validate(True)
    text = regbench.table(format="markdown", **CELL)
    assert "<sup>§</sup>" in text
    assert "Verdicts on races: 1 reproduced." in text
    assert "Verdicts:" not in text
    assert "§ Tuned by a race" in regbench.table(format="markdown", published=False, **CELL)
    validate(False)
    assert record()["verdict"] == record(search="race")["verdict"] == "other search"


def test_a_race_of_a_reduced_grid_is_still_reduced(store, validate):
    validate(True)
    store("plant", "xgboost", 3.2, search="race", budget="lean")
    assert record(dataset="plant")["verdict"] == "reduced budget"


@pytest.mark.parametrize(
    ("stored", "options"),
    [
        ({}, "--force --search race --budget paper"),
        ({"stale": True}, "--search race --budget paper"),
        ({"folds": 5}, "--search race --budget paper"),
    ],
)
def test_the_gate_offers_the_race_that_failed_and_not_the_full_grid(store, stored, options):
    store("bike", "xgboost", 60.0, search="race", **stored)
    assert f"--protocol nested-cv {options}\n" in regbench.check(**CELL).render()


@pytest.mark.parametrize(
    ("stored", "options"),
    [
        ({"search": "race"}, "--search race --budget paper"),
        ({"search": "race", "budget": "lean"}, "--search race"),
        ({}, "--budget paper"),
    ],
)
@pytest.mark.parametrize("rows", [{}, CELL | {"dataset": "plant"}], ids=["own", "paper"])
def test_a_table_offers_to_finish_the_run_that_was_cut_short(store, rows, stored, options):
    store("plant", "xgboost", 3.0, folds=5, **stored)
    command = f"regbench run --dataset plant --model xgboost --protocol nested-cv {options}\n"
    assert command in regbench.table(format="markdown", **rows)


@pytest.mark.parametrize(("validated", "ruling"), [(True, "Holds"), (False, "Not run in full")])
def test_only_a_validated_race_decides_a_claim(store, validate, validated, ruling):
    validate(validated)
    store("bike", "cgclr", 40.0)
    store("bike", "rf", 60.0)
    for model in "xgboost", "catboost", "dnn", "dc":
        store("bike", model, 60.0, search="race")
    lines = regbench.table(paper="cgclr", dataset="bike", format="markdown").splitlines()
    (claim,) = (line for line in lines if "small-coverage baselines" in line)
    assert f"{ruling} on BIKE" in claim


def test_the_validated_races_are_those_within_one_percent_in_the_manual():
    page = (Path(__file__).parents[2] / "docs/reference/performance.md").read_text(encoding="utf-8")
    passed = set()
    for model, figures in re.findall(r"^\| `(\w+)` \|(.*)\| (?:yes|no) \|$", page, re.MULTILINE):
        gaps = [float(each) for each in re.findall(r"([\d.]+)%", figures)]
        if len(gaps) == 2 and max(gaps) <= 1:
            passed.add(model)
    validated = {name for name, spec in registered().items() if spec.rungs and spec.rungs.validated}
    assert validated == passed
