import shutil
from pathlib import Path

import pytest

from regbench.core.cell import Cell
from regbench.results.store import Store


@pytest.fixture
def store(tmp_path):
    """A copy of the committed format-1 store. Its files must never be edited or regenerated."""
    return Store(
        shutil.copytree(Path(__file__).parents[1] / "stored" / "format-1", tmp_path / "store")
    )


@pytest.fixture
def cell():
    """One of the store's three, with two folds of two outputs."""
    return Cell("diabetes", "nested-cv", "cgclr", {"epochs": 20}, budget="paper")


@pytest.fixture
def cell_result(store, cell):
    return store.load(cell)
