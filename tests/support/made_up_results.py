"""Fixtures that store made-up scores, for the tests of analysis and of reports."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pytest
from blank_folds import training_rows

from regbench.core.cell import Cell, Shape
from regbench.core.origin import Origin
from regbench.core.records import CellResult, FoldResult, Scores
from regbench.data.sources import find_source
from regbench.papers import load_paper
from regbench.papers.published import published
from regbench.results import directories
from regbench.results.format import dumps
from regbench.results.resolve import resolve
from regbench.results.store import Store


@pytest.fixture
def awkward():
    return "a_b & 50% {x}|<b>"


@pytest.fixture(autouse=True)
def reference(tmp_path, monkeypatch):
    """An empty stand-in for the shipped results."""
    monkeypatch.setattr(directories, "shipped", lambda _: tmp_path / "reference")
    (tmp_path / "reference").mkdir()
    return tmp_path / "reference"


@pytest.fixture
def results(tmp_path):
    """The default results directory."""
    return tmp_path / "results"


@pytest.fixture
def store(results):
    """Stores made-up scores: a mean, with a spread that is alike for every model on a fold."""
    clock = count(1)  # No two stored folds took the same time, as with real runs.

    def store(dataset, model, rmse, *, nll=1.0, unit=2.0, sd=0.02, folds=20, to=None, **cell):
        failed, stale = cell.pop("failed", ()), cell.pop("stale", False)
        warnings, of_folds = cell.pop("warnings", ()), cell.pop("of_folds", {})
        fold_count = cell.pop("fold_count", 20)
        sizes = {"draws": cell.pop("draws", None), "rows": cell.pop("rows", 100)}
        environment = {"processor": "Test CPU", **cell.pop("machine", {})}
        cell = Cell(dataset, model=model, **{"protocol": "nested-cv", "budget": "paper", **cell})
        source = find_source(dataset)
        shape = Shape(training_rows(cell.protocol, source.rows), source.columns)
        recipe = resolve(cell, source.identity, shape)
        noise = np.random.default_rng(0).normal(size=20)
        noise = (noise - noise.mean()) / noise.std()
        errors = rmse * (1 + sd * noise) if np.isscalar(rmse) else rmse
        done = {}
        for fold in range(folds) if isinstance(folds, int) else folds:
            error = float(errors[fold])
            nlls = (None, None) if nll is None else (nll + noise[fold] / 50, nll - unit)
            point = not recipe.spec.probabilistic
            scores = Scores(error, *nlls, error / 2, (0.5, 0.9, 0.95), (1, 2, 3), (5,) * 20, point)
            by_output = dict.fromkeys(recipe.spec.outputs, replace(scores, **sizes))
            seconds = 1 + next(clock) / 1e4
            done[fold] = FoldResult(
                fold, by_output, None, {}, seconds, seconds, environment, **of_folds
            )
        done |= {fold: FoldResult(fold, error="MemoryError: too big") for fold in failed}
        fingerprint = recipe.fingerprint
        if stale:
            fingerprint = replace(fingerprint, revisions={**fingerprint.revisions, model: "0"})
        path = Store(to or results).path(recipe.cell)
        path.parent.mkdir(parents=True, exist_ok=True)
        stored = CellResult(recipe.cell, fingerprint, shape, Origin(), done, fold_count, warnings)
        path.write_text(dumps(stored))
        return path

    return store


@pytest.fixture
def fill(store, reference):
    """Stores reference results for a paper's tables, each cell at its published figures."""

    def fill(name, tables=()):
        paper = load_paper(name)
        for table, row, dataset in paper.places(tables):
            if not paper.rows[row].output:
                figures = (published(paper, table, row, dataset, m) for m in ("rmse", "nll"))
                rmse, nll = (figure.best.mean if figure else 1.0 for figure in figures)
                cell, unit = paper.cell(row, dataset), paper.datasets[dataset].log_scale or 0
                asked = {"protocol": cell.protocol, "settings": cell.settings, "budget": "lean"}
                store(dataset, cell.model, rmse or 0.001, nll=nll, unit=unit, to=reference, **asked)

    return fill


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command line in this process, on a terminal 80 columns wide."""
    from regbench.cli import main

    monkeypatch.setenv("COLUMNS", "80")

    def cli(words, *more):
        monkeypatch.setattr(sys, "argv", ["regbench", *words.split(), *map(str, more)])
        try:
            status = main() or 0
        except SystemExit as exit:
            status = exit.code or 0
        return Outcome(status, *capsys.readouterr())

    return cli


@pytest.fixture
def program():
    def program(*names):
        if not (found := next(filter(None, map(shutil.which, names)), None)):
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {names[0]}")
        return found

    return program


@pytest.fixture
def typeset(program, tmp_path):
    """Compiles a document, requires that all of it fits its pages, and gives the PDF's text."""

    def typeset(source):
        (tmp_path / "main.tex").write_text(source, encoding="utf-8")
        command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, errors="replace"
        )
        assert done.returncode == 0, done.stdout[-2000:]
        assert "Overfull" not in done.stdout
        assert "Float too large" not in done.stdout
        command = [program("pdftotext"), "-layout", "main.pdf", "-"]
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    return typeset
