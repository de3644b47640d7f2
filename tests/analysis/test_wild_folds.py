"""Rulings under nested-cv where a model has a wild fold, or the rows come in groups."""

import json

import numpy as np
import pytest

import regbench
from regbench.analysis.grouped_rows import GROUPS
from regbench.api.table import score_tables
from regbench.data.catalogue import shipped_catalogue
from regbench.request.options.commands import ReportOptions


def scores(level, wild=None):
    values = level + np.linspace(-0.02, 0.02, 20)
    values[7] = wild or values[7]
    return values


@pytest.fixture
def paper(tmp_path):
    def paper(relation):
        file = tmp_path / "paper.yaml"
        content = {
            "name": "Lines",
            "title": "On lines",
            "protocol": "nested-cv",
            "datasets": {"electrical": {}, "concrete": {}},
            "rows": {"linear": {}, "ldt": {}},
            "tables": {
                "1": {
                    "title": "Errors",
                    "rows": ["linear", "ldt"],
                    "published": {"linear": ["10.0", "10.0"]},
                }
            },
            "claims": [{"statement": "Lines", "table": "1", "row": "linear", relation: ["ldt"]}],
        }
        file.write_text(json.dumps(content), encoding="utf-8")
        return str(file)

    return paper


@pytest.mark.parametrize(
    ("ours", "theirs", "beats", "no_worse", "ties"),
    [
        (scores(10), scores(20, wild=900), "holds", "holds", "fails"),
        (scores(20, wild=900), scores(10), "fails", "fails", "fails"),
        (scores(10), scores(10.1, wild=900), "holds", "holds", "undecided"),
        (scores(10, wild=900), scores(20), "undecided", "undecided", "undecided"),
    ],
)
def test_a_wild_fold_never_helps_its_model(store, paper, ours, theirs, beats, no_worse, ties):
    store("electrical", "linear", ours)
    store("electrical", "ldt", theirs + np.resize([0.01, -0.01, 0], 20))
    for relation, outcome in ("beats", beats), ("no_worse_than", no_worse), ("ties", ties):
        (table,) = score_tables(ReportOptions(paper=paper(relation)))
        assert table.matrix.claims[0].rulings["electrical"].outcome == outcome
    (record,) = json.loads(regbench.compare(["linear", "ldt"], "electrical", format="json"))
    assert record["difference"] == pytest.approx(record["first_mean"] - record["second_mean"])
    assert record["low"] < record["difference"] < record["high"]
    assert (record["p"] < 0.05) == (record["low"] * record["high"] > 0) == (beats != "undecided")


def test_a_ruling_on_grouped_rows_says_so(store, paper):
    def table_after(dataset):
        store(dataset, "linear", 10.0)
        store(dataset, "ldt", 20.0)
        return regbench.table(paper=paper("beats"), format="markdown")

    assert "in groups" not in table_after("electrical")
    assert "Rows come in groups on concrete (one mix at several ages)." in table_after("concrete")


def test_the_grouped_datasets_are_shipped_ones():
    assert GROUPS.keys() <= shipped_catalogue().keys()
