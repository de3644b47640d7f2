"""The manual's recipes for a cluster keep Dask's web server off the network."""

import re
import shlex
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest

pytest.importorskip("distributed", reason="needs the `cluster` extra")

from distributed.cli import dask_scheduler, dask_worker

MANUAL = (Path(__file__).parents[2] / "docs/guides/scaling.md").read_text(encoding="utf-8")
CONFINED = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


def as_dask_reads(command, arguments):
    return command.main.make_context("dask", arguments).params.items()


@pytest.mark.parametrize(
    ("name", "command"), [("scheduler", dask_scheduler), ("worker", dask_worker)]
)
def test_the_commands(name, command):
    (line,) = re.findall(rf"^dask {name} (.*)", MANUAL, re.MULTILINE)
    assert CONFINED.items() <= as_dask_reads(command, shlex.split(line, comments=True))


def test_the_slurm_script(monkeypatch):
    jobqueue = MagicMock()
    monkeypatch.setitem(sys.modules, "dask_jobqueue", jobqueue)
    monkeypatch.setitem(sys.modules, "regbench", MagicMock())
    (script,) = re.findall(r"^```python\n(from dask_jobqueue.*?)^```", MANUAL, re.M | re.S)
    exec(script)
    options = jobqueue.SLURMCluster.call_args.kwargs
    assert CONFINED.items() <= options["scheduler_options"].items()
    assert CONFINED.items() <= as_dask_reads(dask_worker, options["worker_extra_args"])
