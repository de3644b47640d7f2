"""Makes the files that the cases name, in the current folder."""

import re
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
from pyarrow.csv import write_csv

import regbench
from benchmarks.interfaces.plain import ROOT
from regbench.results.format import dumps
from regbench.results.store import Store


def table(path, rows, columns):
    """Write a noisy plane, whose last column `y` is the target."""
    values = np.random.default_rng(0).normal(size=(int(columns), int(rows)))
    values[-1] += values[:-1].mean(axis=0)
    names = [*(f"x{number}" for number in range(1, len(values))), "y"]
    write_csv(pyarrow.table(list(values.round(6)), names), path)


def forecasts(path, stem):
    """Write a forecast of zero for every test row of a table's five folds."""
    make([f"{stem}.csv"])
    folds = regbench.load(f"{stem}.csv", target="y", protocol="kfold:5", quiet=True).folds
    rows = [pd.DataFrame({"fold": fold.number, "row": fold.test}) for fold in folds]
    pd.concat(rows).assign(dataset=f"{stem}-y", prediction=0.0).to_csv(path, index=False)


def arrays(path, dataset):
    """Write a dataset's rows, and the part that each row has in each of regbench's folds."""
    data = regbench.load(dataset, quiet=True)
    parts = np.zeros((len(data.folds), len(data.y)), np.int8)
    for fold in data.folds:
        parts[fold.number, fold.validation], parts[fold.number, fold.test] = 1, 2
    np.savez(path, X=data.X, y=data.y, parts=parts)


def cells(path, size):
    """Store the shipped results under as many seeds as it takes to have so many."""
    store, shipped = Store(path), list(Store(ROOT / "results" / "reference").cell_results())
    seeded = (replace(x, cell=replace(x.cell, seed=seed)) for seed in count() for x in shipped)
    for cell_result in islice(seeded, int(size)):
        file = store.path(cell_result.cell)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(dumps(cell_result), encoding="utf-8")


def curves(path, datasets):
    """Store the points of a learning curve for each dataset."""
    shares = [0.25, 0.5, 1.0]
    regbench.run(datasets.split("+"), "linear", train_fraction=shares, results=path, jobs=1)


MAKERS = {
    r"(.+)\.curves": curves,
    r"(\d+)x(\d+)\.csv": table,
    r"(.+)\.forecasts\.csv": forecasts,
    r"(.+)\.npz": arrays,
    r"(\d+)\.cells": cells,
}


def make(words):
    """Make each input that one of these words names, unless it is there already."""
    for word in words:
        for pattern, maker in MAKERS.items():
            if (named := re.fullmatch(pattern, word)) and not Path(word).exists():
                maker(word, *named.groups())
