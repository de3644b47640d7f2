"""Splits: which rows go where, and that no model learns from a test row."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.model_selection import RepeatedKFold

import regbench
from regbench.api.run import plan
from regbench.data.options import DataOptions
from regbench.data.sources import find_source
from regbench.models.specs import registered
from regbench.protocols import find_protocol
from regbench.request.options.commands import RunOptions
from regbench.runner.fold import fit_fold
from regbench.runner.splitting import SplitData

PROTOCOLS = ["holdout", "nested-cv", "kfold:3x2", "group:who", "time:day", "file:s.csv"]


@pytest.fixture
def visits(cli):
    """Pure noise: 60 subjects, each with five visits that are nearly alike."""

    def visits(seed=0):
        rng = np.random.default_rng(seed)
        values = rng.normal(size=(60, 3)).repeat(5, axis=0) + rng.normal(0, 0.01, (300, 3))
        data = pd.DataFrame(values, columns=["a", "b", "y"])
        data["who"] = [f"P{number // 5:03}" for number in range(300)]
        data["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(90, size=300), "D")
        data.to_csv("d.csv", index=False)
        parts = np.repeat(["train", "validation", "test"], [200, 50, 50])
        folds = [{"fold": n, "row": rng.permutation(300), "part": parts} for n in range(2)]
        pd.concat(map(pd.DataFrame, folds)).to_csv("s.csv", index=False)
        return data

    return visits


def parts(fold):
    return fold.train, fold.validation, fold.test


def test_noise_with_repeated_subjects_stays_noise_under_group(cli, frame, visits):
    spread = visits().y.std()
    run = "run --dataset d.csv:y --model cart --param max_depth=30 --jobs 1"
    assert "--protocol group:who" in cli(f"{run} --protocol kfold:5").err
    assert "--protocol group:who" not in cli(f"{run} --protocol group:who").err
    errors = frame("export").groupby("protocol").rmse.mean() / spread
    assert errors["kfold:5"] < 0.6
    assert errors["group:who"] > 0.9


def test_a_group_stays_in_one_part_and_is_no_feature(visits):
    who = visits().who
    data = regbench.load("d.csv:y", protocol="group:who")
    assert data.columns == ("a", "b")
    assert sorted(np.concatenate([fold.test for fold in data.folds])) == list(range(300))
    for fold in data.folds:
        assert sum(who[rows].nunique() for rows in parts(fold)) == 60


def test_time_runs_from_training_through_validation_to_test(visits):
    day = visits().day
    folds = regbench.load("d.csv:y", protocol="time:day", drop="who").folds
    for fold in folds:
        train, validation, test = (day[rows] for rows in parts(fold))
        assert train.max() < validation.min() <= validation.max() < test.min()
        assert len(fold.known) == (day < test.min()).sum()
    assert day[folds[-1].test].max() == day.max()


def test_kfold_is_scikit_learns():
    folds = regbench.load("diabetes", protocol="kfold:3x2").folds
    theirs = RepeatedKFold(n_splits=3, n_repeats=2, random_state=0).split(range(442))
    for fold, (known, test) in zip(folds, theirs, strict=True):
        assert (sorted(fold.known), list(fold.test)) == (list(known), list(test))


@pytest.mark.parametrize(
    ("protocol", "bag"),
    [*((each, 1) for each in PROTOCOLS), ("nested-cv", 3), ("holdout", 3), ("group:who", 3)],
)
def test_test_rows_reach_neither_the_fit_nor_the_imputation(visits, protocol, bag):
    data = visits()
    data.loc[::7, "a"] = np.nan
    data.to_csv("d.csv", index=False)
    (job,) = plan(RunOptions("d.csv:y", "cart", protocol=protocol, bag=bag, quiet=True)).jobs
    task, dataset = job.tasks("cpu")[1], job.data.source.load()
    fold = task.fold
    assert len(np.unique(np.concatenate(parts(fold)))) == sum(map(len, parts(fold)))
    X, y = dataset.X.copy(), dataset.y.copy()
    X[fold.test] += 50
    y[fold.test] = 1000

    first, second = fit_fold(task, dataset), fit_fold(task, replace(dataset, X=X, y=y))
    forecasts = [each.tuned.predict(first.X)["main"] for each in (first, second)]
    np.testing.assert_array_equal(*(each.point for each in forecasts))
    np.testing.assert_array_equal(*(each.distribution.quantile(0.9) for each in forecasts))
    assert first.tuned.spreads == second.tuned.spreads
    assert set(second.X[::7, 0]) == {np.nanmedian(dataset.X[fold.train, 0])}


BY_CODES = """
import numpy as np

class ByCodes:
    takes_frame = True

    def fit(self, X, y):
        self.line = np.linalg.lstsq(self.numbers(X), y)[0]

    def predict(self, X):
        return self.numbers(X) @ self.line

    def numbers(self, X):
        return np.column_stack([X.a.fillna(0), X.b, X.zone.cat.codes])
"""


NATIVE = [name for name, spec in registered().items() if spec.form != "array"]


@pytest.mark.parametrize("model", ["codes.py:ByCodes", *NATIVE])
def test_test_rows_reach_no_fit_through_a_tables_own_categories(visits, model, request):
    """The second table has a label, first in order, that only the other test rows have."""
    if model in ("tabpfn", "tabicl"):
        request.getfixturevalue("tiny_weights")
    Path("codes.py").write_text(BY_CODES)
    data = visits()[["a", "b", "y"]].assign(zone=np.resize(["m", "n", "o", "p", None], 300))
    data["y"] += data.zone == "n"
    data.loc[::7, "a"] = np.nan

    def forecasts(table, name):
        table.to_csv(name, index=False)
        options = RunOptions(f"{name}:y", model, protocol="kfold:3", budget="smoke", quiet=True)
        (job,) = plan(options).jobs
        task, dataset = job.tasks("cpu")[0], job.data.source.load()
        with task.spec.opened():
            tuned = fit_fold(task, dataset).tuned
            assert tuned.model.form != "array"
            return task.fold.test, tuned.predict(dataset.X[task.fold.test])["main"].point

    test, before = forecasts(data, "first.csv")
    data.loc[test[20:], "zone"] = "a"
    data.loc[test[20:], "a"] += 50
    data.loc[test, "y"] = 1000
    _, after = forecasts(data, "second.csv")
    assert np.ptp(before[:20]) > 0
    np.testing.assert_allclose(after[:20], before[:20], rtol=1e-5, atol=1e-6)


def test_each_protocol_has_its_test_or_says_that_it_has_none(cli, frame, visits):
    visits()
    both = "--dataset d.csv:y --model linear,mean"
    for protocol in "kfold:4", "time:day", "file:s.csv":
        cli(f"run {both} --drop who --protocol {protocol} --jobs 1")
    scores = frame("export --protocol kfold:4").pivot(index="fold", columns="model", values="rmse")
    gaps = scores["linear"] - scores["mean"]
    t = gaps.mean() / np.sqrt(gaps.var() * (1 / 4 + 1 / 3))
    assert frame(f"compare {both} --protocol kfold:4").p.item() == pytest.approx(
        2 * stats.t.sf(abs(t), 3)
    )
    for protocol in "time:day", "file:s.csv":
        assert frame(f"compare {both} --protocol {protocol}").outcome.item() == "no paired test"
    assert "give --protocol" in cli(f"table {both}").err

    swapped = Path("s.csv").read_text().replace("validation", "x").replace("test", "validation")
    Path("s.csv").write_text(swapped.replace("x", "test"))
    assert set(frame(f"table {both} --protocol file:s.csv").state) == {"stale"}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("0,0,train 0,1,validation 0,2,test 0,1,test", "line 5.*already has row 1"),
        ("0,0,train 0,1,validation 0,442,test", "line 4.*442"),
        ("0,0,train 0,1,test", "validation"),
        ("0,0,train 0,1,valid 0,2,test", "line 3.*'valid'"),
        ("0,0,train 0,-1,validation 0,2,test", "line 3.*'-1'"),
    ],
)
def test_a_faulty_file_of_splits_is_refused_with_its_line(save, lines, message):
    save("s.csv", "\n".join(["fold,row,part", *lines.split()]))
    with pytest.raises(regbench.UsageError, match=message.replace("line", "(line|row)")):
        regbench.load("diabetes", protocol="file:s.csv")


def test_folds_with_a_constant_training_target_are_named(cli, table):
    table().assign(y=[1, *[0] * 79]).to_csv("d.csv", index=False)
    source = find_source("d.csv", DataOptions(target="y"))
    folds = SplitData.of(source, find_protocol("nested-cv")).folds
    constant = ", ".join(str(fold.number) for fold in folds if 0 not in fold.train)
    assert f"constant in folds {constant} " in cli("run --dataset d.csv:y --model linear", 2).err
