"""What version 0.1.0 gave its users, which every later version must keep.

That version wrote `fixtures/`. Never write them again with a later one: they stand for files that
users already have. These tests use only what users can, so that no redesign has to touch them.
"""

import json
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest

PLACEHOLDER = "/home/user/project"


@pytest.fixture
def fixtures():
    return Path(__file__).parent / "fixtures"


@pytest.fixture
def project(fixtures, tmp_path, monkeypatch):
    """The current folder: a user's model, made-up data, catalogue and paper, and their results."""
    folder = shutil.copytree(fixtures / "project", tmp_path.resolve() / "project")
    for source in list(folder.glob("*.py.txt")):  # Named so that no formatter changes their hash.
        source.rename(source.with_suffix(""))
    in_json = json.dumps(str(folder))[1:-1]
    for result in folder.glob("results/*/*/*.json"):
        result.write_text(result.read_text().replace(PLACEHOLDER, in_json))
    monkeypatch.chdir(folder)
    monkeypatch.setenv("REGBENCH_RESULTS", str(folder / "results"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield folder
    sys.modules.pop("shrunk_helper", None)


@pytest.fixture
def cli(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "200")

    def call(line, expect=0):
        monkeypatch.setattr(sys, "argv", ["regbench", *shlex.split(line)])
        with pytest.raises(SystemExit) as exit_:
            runpy.run_module("regbench", run_name="__main__")
        printed = capsys.readouterr()
        assert exit_.value.code == expect, f"regbench {line}\n{printed.err}"
        return printed

    return call
