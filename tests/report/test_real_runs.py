"""The gate and the examples, on scores that `regbench run` has just made."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

EXAMPLES = Path(__file__).parents[2] / "examples"

LEAKY = """
from sklearn.tree import DecisionTreeRegressor
from regbench.data.sources import find_source

class Tree:
    def fit(self, X, y):
        {leak}
        self.tree_ = DecisionTreeRegressor(max_depth=8, random_state=0).fit(X, y)
        return self

    def predict(self, X):
        return self.tree_.predict(X)
"""

PAPER = """
name: Trees
title: On trees
protocol: holdout
datasets: {diabetes: {}}
rows: {tree: {model: "tree.py:Tree"}}
tables: {1: {title: Errors, spread: se, rows: [tree], published: {tree: ["73 ± 2"]}}}
"""


def test_the_example_paper(cli, tmp_path):
    paper = ("--paper", EXAMPLES / "paper.yaml")
    assert cli("run --jobs 1", *paper).status == 0
    assert "Holds on Synthetic" in cli("table --format markdown", *paper).out
    assert "Judged against the paper: 8 (8 reproduced)" in cli("check", *paper).out
    assert cli("report --out", tmp_path / "report.html", *paper).status == 0


def test_a_model_that_leaks_fails_the_gate(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper.yaml").write_text(PAPER, encoding="utf-8")
    Path("tree.py").write_text(LEAKY.format(leak=""))
    cli("run --paper paper.yaml --jobs 1")
    assert cli("check --paper paper.yaml").status == 0

    leak = "every = find_source('diabetes').load(); X, y = every.X, every.y"
    Path("tree.py").write_text(LEAKY.format(leak=leak))
    stale = cli("check --paper paper.yaml")
    assert (stale.status, "stale" in stale.out) == (1, True)
    _, *offered = shlex.split(stale.out.partition("rerun: ")[2].splitlines()[0])
    assert cli("", *offered, "--jobs", 1).status == 0
    done = cli("check --paper paper.yaml")
    assert (done.status, "FAIL  tree on diabetes, RMSE: better" in done.out) == (1, True)


@pytest.mark.slow
def test_the_github_actions_example(mirror, program, tmp_path):
    workflow = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())
    job = workflow["jobs"]["gate"]
    (cache,) = (step for step in job["steps"] if step.get("uses", "").startswith("actions/cache"))
    assert cache["with"]["path"] == job["env"]["REGBENCH_CACHE"]
    assert not Path(job["env"]["REGBENCH_RESULTS"]).is_relative_to(cache["with"]["path"])
    assert workflow["defaults"]["run"]["shell"] == "bash"

    def step(script):
        prelude = f'regbench() {{ {shlex.quote(sys.executable)} -m regbench "$@"; }}\n'
        environment = os.environ | job["env"] | {"GITHUB_STEP_SUMMARY": "summary.md"}
        command = [program("bash"), "-eo", "pipefail", "-c", prelude + script]
        return subprocess.run(command, cwd=tmp_path, env=environment, check=False).returncode

    published, own = (each["run"] for each in job["steps"] if "regbench run" in each.get("run", ""))
    model = Path(shutil.copy(EXAMPLES / "my_model.py", tmp_path))
    assert step(own.splitlines()[0] + " --results baseline") == 0
    assert (step(published), step(own)) == (0, 0)
    assert (tmp_path / "summary.md").read_text().count("**Passed") == 2
    model.write_text(model.read_text().replace("[3, 5, 10, 20]", "[100]"))
    assert step(own) == 1
    assert "<failure" in (tmp_path / "junit" / "model.xml").read_text()
