from dataclasses import replace

import pytest

from regbench.core.cell import Cell, Shape
from regbench.core.records import CellResult, FoldResult, Scores
from regbench.data.sources import find_source
from regbench.results import directories
from regbench.results.lookup import Results
from regbench.results.resolve import resolve
from regbench.results.store import Store

CELL = Cell("bike", "nested-cv", "dnn")
SCORES = {"main": Scores(1.0, 1.0, 1.0, 1.0, (0.5,) * 3, (1.0,) * 3, (1,) * 20, True)}


@pytest.fixture
def reference(tmp_path, monkeypatch):
    monkeypatch.setattr(directories, "shipped", lambda _: tmp_path / "reference")
    return tmp_path / "reference"


@pytest.fixture
def local(tmp_path):
    return tmp_path / "local"


def put(directory, folds=20, error=None, identity=None, **changes):
    identity = identity or find_source("bike").identity
    recipe = resolve(replace(CELL, **changes), identity, Shape(10_427, 51))
    cell_result = CellResult(recipe.cell, recipe.fingerprint, recipe.shape)
    for fold in range(folds):
        Store(directory).save(cell_result, FoldResult(fold, {} if error else SCORES, error))
    return Store(directory).path(recipe.cell)


def test_paper_answers_lean_but_not_the_other_way_round(local):
    put(local)
    assert Results(local).find(replace(CELL, budget="paper")).state == "missing"
    put(local, budget="paper", folds=3)
    assert Results(local).find(CELL).cell_result.cell.budget == "lean"
    put(local, budget="paper")
    assert Results(local).find(CELL).cell_result.cell.budget == "paper"


@pytest.mark.parametrize(
    ("stored", "state"),
    [({"folds": 2}, "partial"), ({"error": "no"}, "failed"), ({"identity": "old"}, "stale")],
)
def test_a_local_attempt_is_never_hidden_by_the_reference(local, reference, stored, state):
    put(reference)
    put(local, **stored)
    found = Results(local, fallback=True).find(CELL)
    assert (found.state, found.from_reference) == (state, False)


def test_a_damaged_file_is_not_taken_for_a_missing_one(local, reference):
    put(reference)
    put(local).write_text("{")
    assert Results(local, fallback=True).find(CELL).state == "damaged"


def test_the_reference_answers_an_untried_or_smoke_cell_only_when_asked_to(local, reference):
    put(reference)
    assert Results(local).find(CELL).state == "missing"
    assert Results(local, fallback=True).find(CELL).from_reference
    put(local, budget="smoke")
    assert Results(local).find(CELL).state == "smoke"
    assert Results(local, fallback=True).find(CELL).from_reference


def test_a_stale_smoke_result_shows_no_figure_either(local):
    put(local, budget="smoke", identity="old")
    assert Results(local).find(CELL).state == "stale"


def test_other_settings_or_seeds_do_not_answer_but_are_named(local):
    put(local, settings={"epochs": 3})
    put(local, seed=5)
    found = Results(local).find(CELL)
    assert found.state == "missing"
    assert "epochs=3" in " ".join(found.reasons)
    assert "seed 5" in " ".join(found.reasons)
