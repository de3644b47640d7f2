"""`compare` and `report` with no arguments, on a user's own table."""

import html
import json
import re

import numpy as np
import pytest

import regbench
from regbench.core.records import DataWarning


def unfolded(page):
    """Return what a page shows before anything in it is opened."""
    while (shown := re.sub(r"(?s)<details>(?:(?!<details>).)*?</details>", "", page)) != page:
        page = shown
    return html.unescape(page)


def test_compare_sets_the_best_against_the_rest_and_allows_for_that_choice(store):
    every = np.random.default_rng(0).normal([[3], [2], [1]], 0.1, (3, 20))
    for model, scores in zip(("cart", "linear", "rf"), every, strict=True):
        store("yacht", model, scores)
    tests = json.loads(regbench.compare(format="json"))
    assert [(x["first"], x["second"]) for x in tests] == [("rf", "linear"), ("rf", "cart")]
    assert tests[1]["p_holm"] == pytest.approx(3 * tests[1]["p"], rel=1e-6, abs=0)


def test_compare_needs_two_stored_models(store, cli):
    store("yacht", "cart", 2.0)
    done = cli("compare")
    assert (done.status, "only cart has results" in done.err) == (2, True)


def test_the_report_shows_leaks_and_dropped_columns_without_unfolding(store):
    warnings = DataWarning("leak", "Rows repeat."), DataWarning("dropped", "id is an identifier.")
    store("yacht", "linear", 1.0, warnings=warnings)
    store("yacht", "cart", 2.0, warnings=warnings)
    opening, tables = unfolded(regbench.html_report(model=["linear", "cart"])).split(
        'id="chapter-0"'
    )
    assert "Warning on yacht: Rows repeat." in opening
    assert "Warning on yacht: Rows repeat." in tables
    assert "yacht: id is an identifier." in opening
    assert "Linear has the best mean RMSE on yacht." in opening


def test_a_model_that_is_added_to_the_papers_has_no_section_of_its_own(store):
    ridge = "sklearn.linear_model:Ridge"
    store("concrete", ridge, 10.0)
    assert "Your results" not in regbench.html_report(with_model=ridge, label="Mine")
    page = regbench.html_report()
    assert page.index("Your results") < page.index("CG-CLR")


def test_without_a_paired_test_the_folds_won_are_still_shown(tmp_path):
    x = np.random.default_rng(0).normal(size=300)
    lines = [f"{day},{value},{3 * value + day % 3 / 10}" for day, value in enumerate(x)]
    (tmp_path / "sales.csv").write_text("\n".join(["day,x,revenue", *lines]))
    cells = {"target": "revenue", "protocol": "time:day", "jobs": 1, "quiet": True}
    folds = len(regbench.run(tmp_path / "sales.csv", ["mean", "linear"], **cells)) // 2
    (test,) = json.loads(regbench.compare(format="json"))
    assert (test["first"], test["folds_won"], test["p"]) == ("linear", folds, None)
    assert f"{folds}/{folds}" in regbench.compare()
    page = unfolded(regbench.html_report())
    assert f"{folds}/{folds}" in page
    assert "CG-CLR" not in page
    bold = [line for line in regbench.table(format="markdown").splitlines() if "**" in line]
    assert [line.split()[1] for line in bold] == ["Linear"]
