from dataclasses import replace

import pytest

from regbench.core.cell import Cell, Shape
from regbench.core.digests import fold_seed
from regbench.core.errors import UsageError
from regbench.models.registry import find_spec
from regbench.results.resolve import resolve

SMALL, LARGE = Shape(100, 5), Shape(10_000, 5)
SPEC = replace(
    find_spec("cgclr"),
    paper={"width": [32, 64]},
    lean=lambda shape: {"width": [32]} if shape.rows > 1000 else {},
)


def recipe(shape=SMALL, spec=SPEC, identity="data", **cell):
    return resolve(Cell("d", "holdout", "cgclr", **cell), identity, shape, spec)


def test_lean_is_recorded_as_paper_only_where_it_reduces_nothing():
    assert recipe(SMALL).cell.budget == "paper"
    assert recipe(LARGE).cell.budget == "lean"
    assert recipe(LARGE, settings={"width": 8}).cell.budget == "paper"


def test_a_pin_that_changes_nothing_is_the_same_cell():
    assert recipe(settings={"k": "large", "alignment": 1}) == recipe()
    assert recipe(grid={"width": (32, 64)}) == recipe()
    assert repr(recipe(settings={"alignment": 2}).cell.settings) == "{'alignment': 2.0}"


def test_a_pin_at_the_default_still_takes_a_setting_out_of_the_search():
    pinned = recipe(settings={"width": 64})
    assert (pinned.cell.settings, pinned.grid) == ({"width": 64}, {})
    assert recipe().grid == {"width": [32, 64]}


@pytest.mark.parametrize("value", [float("nan"), object()])
def test_a_setting_that_cannot_be_stored_is_refused(value):
    with pytest.raises(UsageError, match="finite numbers"):
        recipe(settings={"k": value})


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"identity": "other"}, "the dataset changed"),
        ({"spec": replace(SPEC, revision=99)}, "cgclr changed"),
        ({"spec": replace(SPEC, stands_on={"trainer": 99})}, "trainer changed"),
        ({"spec": replace(SPEC, paper={"width": [32, 128]})}, "the tuning grid changed"),
    ],
)
def test_what_makes_a_result_stale(change, reason):
    assert recipe().fingerprint.changes(recipe(**change).fingerprint) == [reason]


def test_a_changed_default_makes_a_result_stale_but_a_new_setting_does_not():
    stored = recipe().fingerprint
    assert not stored.changes(replace(stored, defaults={**stored.defaults, "new": 1}))
    changed = replace(stored, defaults={**stored.defaults, "epochs": 1})
    assert stored.changes(changed) == ["the default of epochs changed"]


def test_the_anchors_revision_is_part_of_the_fingerprint():
    cell = Cell("d", "holdout", "anchor-moe", {"anchor": "dnn"})
    assert {"anchor-moe", "dnn", "trainer"} < set(resolve(cell, "", SMALL).fingerprint.revisions)


def test_fold_seeds_are_distinct_and_never_change():
    seeds = [fold_seed(seed, name, fold) for seed in (0, 1) for name in "ab" for fold in range(20)]
    assert len(set(seeds)) == 80
    assert fold_seed(0, "bike", 0) == 1563154140


def test_the_rows_of_an_own_split_have_a_revision_only_where_nothing_is_refitted():
    def revisions(model, protocol):
        return resolve(Cell("d", protocol, model), "", SMALL).fingerprint.revisions

    assert revisions("anchor-moe", "nested-cv").keys() > revisions("anchor-moe", "holdout").keys()
    assert revisions("cgclr", "nested-cv") == revisions("cgclr", "holdout")
