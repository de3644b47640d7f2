"""A protocol, a metric, a search and an option are each added in one place, to a copy."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.tree import DecisionTreeRegressor

ROOT = Path(__file__).parent.parent

PROTOCOL = """
import numpy as np
from regbench.protocols.base import Protocol

class Thirds(Protocol):
    name, caption, count, refits = "thirds", "three turns of the rows' thirds", 3, False

    def splits(self, dataset):
        parts = np.array_split(np.arange(len(dataset.y)), 3)
        return [(*parts[turn:], *parts[:turn]) for turn in range(3)]

KIND = Thirds
"""
SEARCH = """
from regbench.searches.base import Search, combinations

class First(Search):
    name, caption = "first", "Only the first setting was tried"

    def candidates(self, space, seed):
        return combinations(space.grids[0])[:1]

KIND = First
"""
METRIC = """
    Metric("hits", "Hits", "share of rows within 50", lambda f: np.mean(abs(f.point - f.y) < 50),
           best="higher"),
"""
OPTION = '\n    flavour: str = selecting("plain", "A new option.")\n'
PROBE = '        open("flavours", "a").write(options.flavour + " ")\n'
"""Shows what reaches the request."""


@pytest.fixture
def extended(tmp_path):
    package = tmp_path / "regbench"
    shutil.copytree(ROOT / "regbench", package)
    shutil.copy(ROOT / "datasets.yaml", tmp_path)
    (package / "protocols" / "thirds.py").write_text(PROTOCOL)
    (package / "searches" / "first.py").write_text(SEARCH)
    for file, place, addition in (
        ("scoring/metrics.py", "_ENTRIES = (", METRIC),
        ("request/options/cells.py", "    _: KW_ONLY\n", OPTION),
        ("request/request.py", "        self.resolver = Resolver(results, options.data)\n", PROBE),
    ):
        source = (package / file).read_text(encoding="utf-8")
        assert source.count(place) == 1
        (package / file).write_text(source.replace(place, place + addition), encoding="utf-8")

    def regbench(line):
        command = [sys.executable, "-m", "regbench", *line.split()]
        environment = os.environ | {"PYTHONPATH": str(tmp_path), "COLUMNS": "300"}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, encoding="utf-8")

    return regbench


def test_they_are_carried_from_run_to_table(extended, tmp_path):
    cell = "--dataset diabetes --model cart --protocol thirds --search first --flavour mint"
    extended(f"run {cell} --jobs 1")

    X, y = load_diabetes(return_X_y=True, scaled=False)
    parts, hits = np.array_split(np.arange(len(y)), 3), []
    for turn in range(3):
        train, test = parts[turn], parts[turn - 1]
        stump = DecisionTreeRegressor(max_depth=1).fit(X[train], y[train])
        hits.append(np.mean(abs(stump.predict(X[test]) - y[test]) < 50))
    printed = extended(f"table {cell} --metric hits --digits 4")
    assert f"{np.mean(hits):.4f}" in printed
    for words in "rows' thirds", "Only the first setting", "Higher is better":
        assert words in printed
    assert (tmp_path / "flavours").read_text() == "mint mint "
    exported = pd.read_csv(io.StringIO(extended(f"export {cell}")))
    assert list(exported.hits) == pytest.approx(hits)
