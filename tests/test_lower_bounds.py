"""The oldest libraries that pyproject.toml allows really work."""

import os
import subprocess
import sys
import tomllib
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from packaging.requirements import Requirement

from regbench.models.specs import registered

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
DECLARED = [
    Requirement(line)
    for line in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["cluster"]
]
CONSTRAINTS = (ROOT / "constraints.txt").read_text(encoding="utf-8").lower().splitlines()
PINS = dict(line.split("==") for line in CONSTRAINTS if not line.startswith("#"))


def oldest(requirement):
    (bound,) = (each.version for each in requirement.specifier if each.operator == ">=")
    return f"{requirement.name}=={bound}"


@pytest.mark.parametrize("requirement", DECLARED, ids=lambda each: each.name)
def test_each_range_has_a_lower_bound_and_admits_its_pin(requirement):
    assert [each.operator for each in requirement.specifier].count(">=") == 1
    assert PINS[requirement.name] in requirement.specifier


@pytest.mark.slow
@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the oldest wheels need the oldest Python")
def test_every_model_runs_on_the_lower_bounds():
    """The oldest PyTorch is a CPU build from TORCH_INDEX. Without one, it stays at its pin."""
    wanted = {each.name: oldest(each) for each in DECLARED}
    if not (torch_index := os.environ.get("TORCH_INDEX")):
        wanted["torch"] = f"torch=={PINS['torch']}"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with TemporaryDirectory() as folder:  # pytest would keep a `tmp_path` of this size.
        venv.create(folder, with_pip=True)
        python = Path(folder, "Scripts" if os.name == "nt" else "bin", "python")

        def run(*arguments):
            line = [python, "-m", *arguments]
            return subprocess.check_output(line, cwd=folder, env=environment, text=True)

        install = ("pip", "install", "--no-compile")
        if torch_index:
            run(*install, "--no-deps", "--index-url", torch_index, wanted["torch"])
        run(*install, ROOT, *wanted.values())
        models = [name for name, spec in registered().items() if not spec.extra]
        cells = ("--dataset", "diabetes", "--model", ",".join(models), "--budget", "smoke")
        assert "compare" in run("regbench", "--help")
        printed = run("regbench", "run", *cells, "--folds", "2", "--jobs", "1")
        assert printed.count("2/2") >= len(models)
        assert "reproduced" in run("regbench", "table", "--paper", "cgclr")
        run("regbench", "report", "--out", "report.html")
        assert "cgclr" in Path(folder, "report.html").read_text(encoding="utf-8")
