"""Frames, arrays and objects, as a notebook has them."""

from inspect import signature

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import regbench

QUICK = {"protocol": "kfold:2", "jobs": 1, "quiet": True}
CELL = """
import numpy as np
LEVEL = {}
class Flat:
    def fit(self, X, y): pass
    def predict(self, X): return np.full(len(X), LEVEL)  {}
"""


def defined(level, comment=""):
    namespace = {"__name__": "__main__"}
    exec(CELL.format(level, comment), namespace)
    return namespace["Flat"]


def test_a_frame_arrays_and_a_file_score_alike(table):
    data = table()
    X, y = data.drop(columns="y").values, data.y.values
    scores = regbench.run([data, (X, y), "d.csv"], Ridge(alpha=3), target="y", **QUICK)
    assert set(scores.variant) == {"sklearn.linear_model:Ridge(alpha=3)"}
    assert scores.dataset.nunique() == 3

    for fold in regbench.load((X, y), protocol="kfold:2").folds:
        errors = Ridge(alpha=3).fit(X[fold.known], y[fold.known]).predict(X) - y
        rmse = np.sqrt(np.mean(errors[fold.test] ** 2))
        assert list(scores.rmse[scores.fold == fold.number]) == pytest.approx([rmse] * 3)


def test_other_values_in_a_frame_never_get_its_scores(table):
    data = table()
    regbench.run(data, "mean", target="y", **QUICK)

    def state(data):
        return regbench.table(data, "mean", target="y", format="frame").state.item()

    assert state(data.copy()) == "complete"
    assert state(data.assign(y=data.y[::-1].values)) == "not run"
    with pytest.raises(regbench.UsageError, match="Name them"):
        regbench.run([data, data.copy()], "mean", target="y")
    scores = regbench.run({"one": data, "two": data * 2}, "mean", target="y", **QUICK)
    one, two = scores.groupby("dataset").rmse.mean()
    assert two == pytest.approx(2 * one)


def test_a_class_from_a_cell_goes_stale_with_its_code_and_its_globals(cli):
    regbench.run("diabetes", defined(100), **QUICK)

    def state(model):
        return regbench.table("diabetes", model, format="frame").state.item()

    assert state(defined(100, "# Only a comment.")) == "complete"
    assert state(defined(101)) == state(defined(100, "+ 1")) == "stale"
    assert "Could not check for changes" in cli("table").out


def test_pipelines_are_told_apart_by_their_settings(cli):
    def pipeline(alpha):
        return make_pipeline(StandardScaler(), Ridge(alpha))

    regbench.run("diabetes", [pipeline(1), pipeline(1e6)], **QUICK)
    test = regbench.compare([pipeline(1), pipeline(1e6)], format="frame", label=["free", "stiff"])
    assert test.first_mean.item() < 60 < 70 < test.second_mean.item()
    assert regbench.table("diabetes", pipeline(2), format="frame").state.item() == "not run"


def test_pipelines_that_differ_only_in_a_lambda_are_both_kept_under_readable_labels(cli):
    plain = make_pipeline(FunctionTransformer(lambda X: X), Ridge(0.1))
    blind = make_pipeline(FunctionTransformer(lambda X: 0 * X), Ridge(0.1))
    regbench.run("diabetes", plain, **QUICK)
    regbench.run("diabetes", {"Blind": blind}, **QUICK)

    table = regbench.table("diabetes", [plain, blind], format="frame")
    assert list(table.label) == [f"FunctionTransformer + Ridge(alpha=0.1) #{n}" for n in (1, 2)]
    assert table["mean"][0] < 60 < 70 < table["mean"][1]
    named = regbench.table("diabetes", {"Plain": plain, "Blind": blind}, format="frame")
    assert (list(named.label), list(named["mean"])) == (["Plain", "Blind"], list(table["mean"]))


def test_load_fills_gaps_from_a_folds_training_rows(table):
    data = table()
    data.loc[3, "a"] = np.nan
    loaded = regbench.load(data, target="y", drop="after")
    assert (loaded.columns, len(loaded.folds), np.isnan(loaded.X[3, 0])) == (("a", "b"), 20, True)
    fold = loaded.folds[5]
    assert loaded.filled(fold)[3, 0] == data.a[fold.train].median()


def test_the_api_can_be_found():
    assert {"run", "load", "html_report", "Histogram", "__version__"} <= set(dir(regbench))
    assert all(getattr(regbench, name) for name in dir(regbench))
    options = signature(regbench.table).parameters
    assert (options["published"].annotation, options["budget"].default) == (bool, "lean")
    with pytest.raises(regbench.UsageError, match="Did you mean 'metric'"):
        regbench.table(metrics="nll")
