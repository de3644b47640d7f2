import io
import shlex
import sys
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from regbench.cli import main

RIDGE = """
import numpy as np
{head}

class M:
    def __init__(self, alpha={alpha}):
        self.alpha = alpha

    def fit(self, X, y):
        self.centre, self.mean = X.mean(axis=0), y.mean()
        X = X - self.centre
        self.slopes = np.linalg.solve(X.T @ X + self.alpha * np.eye(X.shape[1]), X.T @ y)

    def predict(self, X):
        return self.mean + (X - self.centre) @ self.slopes
"""


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Runs a command line in this process and in an empty folder, and demands its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "140")

    def call(line, expect=0):
        words = shlex.split(line.removeprefix("regbench "))
        monkeypatch.setattr(sys, "argv", ["regbench", *words])
        with pytest.raises(SystemExit) as exit_:
            main()
        printed = capsys.readouterr()
        assert exit_.value.code == expect, printed.out + printed.err
        return printed

    return call


@pytest.fixture
def frame(cli):
    """What a command prints as CSV."""
    return lambda line: pd.read_csv(
        io.StringIO(cli(f"{line} --format csv").out), float_precision="round_trip"
    )


@pytest.fixture
def save(cli):
    def save(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text))

    return save


@pytest.fixture
def ridge(save):
    """Saves ridge regression as the class `M`. It needs NumPy alone, so its workers start soon."""

    def ridge(name, alpha="1.0", head="", body=""):
        save(name, RIDGE.format(alpha=alpha, head=head) + textwrap.indent(body, "    "))

    return ridge


@pytest.fixture
def table(cli):
    """Saves `d.csv`: a noisy line in `a` and `b`, and `after`, which gives the target away."""

    def table(name="d.csv", seed=0, rows=80):
        a, b, noise, blur = np.random.default_rng(seed).normal(size=(4, rows))
        y = 2 * a - b + noise
        data = pd.DataFrame({"a": a, "b": b, "after": y + blur / 3, "y": y}).round(4)
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        data.to_csv(name, index=False)
        return data

    return table


@pytest.fixture
def offered():
    """The first `regbench run` that a table or the gate offers."""
    return lambda printed: "run " + printed.out.partition("regbench run ")[2].splitlines()[0]
