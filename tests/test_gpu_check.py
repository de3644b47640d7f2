"""What the first step of `make gpu-check` does on a machine that lacks libraries."""

import runpy
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "benchmarks" / "devices.py"


def test_the_check_fails_when_it_skips_every_model(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "catboost", None)
    for module in ("trees.catboost", "probabilistic.anchor_moe.stack"):
        monkeypatch.delitem(sys.modules, f"regbench.models.{module}", raising=False)
    monkeypatch.setattr("sys.argv", ["", "--generated", "--device", "cpu", "stack", "catboost"])
    with pytest.raises(SystemExit, match="nothing was checked"):
        runpy.run_path(str(SCRIPT), run_name="__main__")
    assert capsys.readouterr().out.count("skipped: catboost is not installed") == 2
