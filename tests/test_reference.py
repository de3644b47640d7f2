"""The shipped results, and the tables that are rendered from them."""

from pathlib import Path

import pytest

import regbench
from regbench.papers import paper_names
from regbench.results.lookup import FINISHED, Results

RESULTS = Path(__file__).parent.parent / "results"


def test_every_reference_result_is_whole_and_current():
    reference = Results(RESULTS / "reference")
    findings = reference.lookups
    assert findings
    assert not list(reference.store.damaged())
    assert {str(each.cell): each.state for each in findings if each.state not in FINISHED} == {}
    assert all(each.cell.budget != "smoke" and each.cell.seed == 0 for each in findings)
    assert sum(path.stat().st_size for path in reference.store.paths()) < 12_000_000


@pytest.mark.parametrize("paper", paper_names())
@pytest.mark.parametrize(("kind", "suffix"), [("markdown", "md"), ("latex", "tex")])
def test_the_rendered_tables_are_up_to_date(paper, kind, suffix):
    rendered = (RESULTS / "tables" / f"{paper}.{suffix}").read_text(encoding="utf-8")
    today = regbench.table(paper=paper, table="all", evidence=True, format=kind)
    assert rendered == today, "run `make tables`"


def test_a_model_that_tunes_itself_is_not_called_untuned():
    asked = {"paper": "uci", "model": ["conformal", "lightgbm/bagged"], "dataset": "yacht"}
    asked["results"] = RESULTS / "reference"
    assert "its own grid for Conformal" in regbench.table(format="markdown", **asked)
    assert "searched no settings" not in " ".join(regbench.cite(methods=True, **asked).split())
