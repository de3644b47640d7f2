import os
from dataclasses import replace
from pathlib import Path

import pytest

# One thread, as in the runner's workers. Set before any numerical library loads.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

ROOT = Path(__file__).parent.parent
MIRROR = Path(os.environ.get("REGBENCH_DATA_DIR") or ROOT.parent / "shared" / "data").resolve()


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test reaches the network or the developer's own results."""
    monkeypatch.setenv("REGBENCH_OFFLINE", "1")
    monkeypatch.setenv("REGBENCH_RESULTS", str(tmp_path / "results"))
    monkeypatch.delenv("REGBENCH_DATA_DIR", raising=False)


@pytest.fixture(scope="session")
def task_of():
    """A fold of a dataset of so many rows, on which a model tries just this grid."""
    from regbench.cells.resolve import resolve
    from regbench.core.cell import Cell, Shape
    from regbench.data.folds import make_folds
    from regbench.protocols import find_protocol
    from regbench.runner.task import FoldTask

    def task_of(spec, protocol, rows, grid=(), runtime=(), fold=0):
        cell = Cell("made-up", protocol, spec.name, grid=dict(grid), budget="paper")
        resolved = resolve(cell, "", Shape(rows, 4), replace(spec, paper={}))
        offered = {name: x for name, x in dict(runtime).items() if name in spec.setting_names}
        refits = find_protocol(protocol).refits
        return FoldTask(resolved, make_folds(protocol, rows)[fold], refits, 0, offered)

    return task_of


@pytest.fixture
def mirror(isolated, monkeypatch):
    """The folder of real datasets, which is also exported as REGBENCH_DATA_DIR."""
    if not MIRROR.is_dir():
        reason = "needs real data: run `regbench fetch --to DIR` and set REGBENCH_DATA_DIR=DIR"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    monkeypatch.setenv("REGBENCH_DATA_DIR", str(MIRROR))
    return MIRROR
