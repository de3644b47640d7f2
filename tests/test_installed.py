"""The package as a user installs it: outside the checkout, with its shipped files inside it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PIP = [sys.executable, "-m", "pip", "--quiet"]
ALONE = ["--no-deps", "--no-index", "--no-build-isolation"]


def from_wheel(folder):
    subprocess.run([*PIP, "wheel", *ALONE, "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def from_git(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("origin", [from_wheel, pytest.param(from_git, marks=pytest.mark.slow)])
def test_runs_tabulates_and_checks_from_an_empty_folder(origin, tmp_path, mirror):
    site, empty = tmp_path / "site", tmp_path / "empty"
    empty.mkdir()
    subprocess.run([*PIP, "install", *ALONE, "--target", site, origin(tmp_path)], check=True)
    installed = sorted(site.rglob("*"))

    def python(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        line = [sys.executable, "-B", *arguments]
        return subprocess.check_output(line, cwd=empty, env=environment, text=True)

    cell = ("--paper", "cgclr", "--table", "2", "--dataset", "concrete", "--model", "cart")
    assert str(site) in python("-c", "import regbench; print(regbench.__file__)")
    assert "reproduced" in python("-m", "regbench", "table", "--paper", "cgclr")
    assert "20/20" in python("-m", "regbench", "run", *cell)
    assert "reproduced" in python("-m", "regbench", "check", *cell)
    assert sorted(site.rglob("*")) == installed
