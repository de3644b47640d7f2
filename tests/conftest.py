import os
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


@pytest.fixture
def mirror(isolated, monkeypatch):
    """The folder of real datasets, which is also exported as REGBENCH_DATA_DIR."""
    if not MIRROR.is_dir():
        reason = "needs real data: run `regbench fetch --to DIR` and set REGBENCH_DATA_DIR=DIR"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    monkeypatch.setenv("REGBENCH_DATA_DIR", str(MIRROR))
    return MIRROR
