"""The plain way to do each job. Each imports only what it needs, as a script of its own would."""

import json
import os
from pathlib import Path

ROOT = Path(__file__).parents[2]


def _problems(files):
    """Yield the rows of each file of `inputs.arrays`, and its folds."""
    import numpy as np

    for file in files:
        arrays = np.load(file)
        folds = [[np.flatnonzero(row == part) for part in range(3)] for row in arrays["parts"]]
        yield arrays["X"], arrays["y"], folds


def _fit(model, X, y, train, *held_out):
    model.fit(X[train], y[train])
    return [((model.predict(X[rows]) - y[rows]) ** 2).mean() ** 0.5 for rows in held_out]


def loop(*files):
    from sklearn.linear_model import Ridge

    return [_fit(Ridge(), X, y, *fold) for X, y, folds in _problems(files) for fold in folds]


def bare_forks(*files):
    from sklearn.linear_model import Ridge

    for X, y, folds in _problems(files):
        for fold in folds:
            if (child := os.fork()) == 0:
                _fit(Ridge(), X, y, *fold)
                os._exit(0)
            os.waitpid(child, 0)


def cross_validate(*files):
    from sklearn import model_selection
    from sklearn.linear_model import Ridge

    for X, y, folds in _problems(files):
        splits = [(train, test) for train, _, test in folds]
        model_selection.cross_validate(Ridge(), X, y, cv=splits, scoring="neg_mean_squared_error")


def fit_cgclr(dataset):
    import regbench
    from regbench.models import CGCLR

    data = regbench.load(dataset, quiet=True)
    return CGCLR(random_state=0).fit(data.X, data.y).coef_


def import_pandas():
    import pandas

    return pandas


def read_csv(file):
    return import_pandas().read_csv(file)


def split(file):
    import numpy as np

    table = read_csv(file)
    table.to_csv("table.csv", index=False)
    order = np.random.default_rng(0).permutation(len(table)) % 5
    parts = [np.where(order == fold, "test", "train") for fold in range(5)]
    import_pandas().DataFrame(parts).stack().to_csv("splits.csv")


def score_forecasts(file, forecasts):
    table, rows = read_csv(file), read_csv(forecasts)
    squares = (rows.prediction - table.y.to_numpy()[rows.row]) ** 2
    return squares.groupby(rows.fold).mean() ** 0.5


def _scores(datasets, models=("*",), results=ROOT / "results" / "reference"):
    """Return the stored folds of these datasets and models."""
    rows = []
    patterns = (f"{dataset}/{model}/*.json" for dataset in datasets for model in models)
    for path in (path for pattern in patterns for path in Path(results).glob(pattern)):
        for fold in json.loads(path.read_bytes())["folds"]:
            names = {"dataset": path.parts[-3], "model": path.parts[-2], "fold": fold["fold"]}
            for scores in fold["scores"].values():
                rows.append({**names, "seconds": fold["cpu_seconds"], **scores})
    return import_pandas().DataFrame(rows)


def mean_scores(*selection):
    return _scores(*selection).pivot_table("rmse", "model", "dataset").to_string()


def mean_ranks(*selection):
    return _scores(*selection).pivot_table("rmse", "model", "dataset").rank().mean(axis=1)


def paired_tests(*selection):
    from scipy.stats import ttest_rel

    for _, rows in _scores(*selection).groupby("dataset"):
        rmse = rows.pivot_table("rmse", "fold", "model").to_numpy()
        ttest_rel(rmse[:, :1], rmse[:, 1:])


def write_scores(*selection):
    return _scores(*selection).to_csv()


def draw(*selection):
    from matplotlib.figure import Figure

    figure, datasets = Figure(layout="constrained"), _scores(*selection).groupby("dataset")
    panels = figure.subplots(1, len(datasets), squeeze=False).flat
    for panel, (_, rows) in zip(panels, datasets, strict=True):
        panel.scatter(*rows.groupby("model")[["seconds", "rmse"]].mean().to_numpy().T)
    figure.savefig("plain.pdf")


def read_catalogue(*_):
    import yaml

    return yaml.safe_load((ROOT / "datasets.yaml").read_bytes())
