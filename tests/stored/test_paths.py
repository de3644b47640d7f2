"""A cell's file keeps its name: a result under any other name counts as damaged."""

import json
from pathlib import Path

import pytest

from regbench.results.store import Store

REFERENCE = Path(__file__).parents[2] / "results" / "reference"


@pytest.fixture
def shipped(fixtures):
    """Each released result's cell, by its path."""
    lines = (fixtures / "shipped.txt").read_text().splitlines()
    cells = {path: json.loads(cell) for path, cell in (line.split(" ", 1) for line in lines)}
    assert len(cells) == 254
    return cells


def may_be_replaced(cell):
    """A rerun with a fuller budget or a better recipe is another cell, in another file."""
    return (
        cell["budget"] == "lean"
        or cell["model"] in ("mlr", "em-clr", "em-mlr", "deep-ensemble", "mc-dropout")
        or (cell["model"] == "ngboost" and cell["dataset"] in ("protein", "wine-red"))
    )


def test_the_shipped_results_are_where_they_were(shipped):
    store = Store(REFERENCE)
    for name, cell in shipped.items():
        path = REFERENCE / name
        if path.exists() or not may_be_replaced(cell):
            assert store.path(store.read(path).cell) == path


def test_every_released_cell_has_the_same_file_name(shipped, fixtures, tmp_path):
    """Whether or not it is still shipped: a user may have run it too."""
    (template,) = fixtures.glob("project/results/orchard/linear/*.json")
    document, store = json.loads(template.read_text()), Store(tmp_path)
    for name, cell in shipped.items():
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({**document, "cell": cell}))
        assert store.path(store.read(path).cell) == path
