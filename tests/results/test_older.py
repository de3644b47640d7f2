"""Results in formats 1 and 2 go stale where their numbers would change, and nowhere else."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostRegressor
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.linear_model import BayesianRidge, LinearRegression
from sklearn.pipeline import make_pipeline
from xgboost import XGBRegressor

from regbench.api.run import plan
from regbench.core.records import Imports
from regbench.request.options.commands import RunOptions
from regbench.results.older import fitted_otherwise
from regbench.results.reading import reading_changes
from regbench.runner.fold import run_fold


@pytest.fixture(autouse=True)
def tables(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=["a", "b", "y"])
    table.to_csv("plain.csv", index=False)
    table.assign(a=table.a.mask(table.index < 9)).to_csv("gaps.csv", index=False)
    table.assign(zone=["n", "s", "e"] * 20).to_csv("labels.csv", index=False)


def job_of(table, model):
    options = RunOptions(f"{table}.csv:y", model, protocol="kfold:3", budget="smoke", quiet=True)
    return plan(options).jobs[0]


def stored(job, **fields):
    """Return the job's result with one fold, which is a line's unless `fields` say otherwise."""
    line = job_of("plain", "linear")
    fold = replace(run_fold(line.tasks("cpu")[0], line.data.source.load()), **fields)
    return replace(job.cell_result, folds={0: fold})


@pytest.mark.parametrize(
    ("model", "stale_on"),
    [("lightgbm", ["gaps", "labels"]), ("realmlp", ["labels"]), ("rf", []), ("conformal", [])],
)
def test_a_built_in_model_is_stale_where_it_now_gets_other_values(model, stale_on):
    for table in "plain", "gaps", "labels":
        job = job_of(table, model)
        older = stored(job, train_share=None)
        assert bool(reading_changes(job.data.source, older)) == (table in stale_on)
        assert not reading_changes(job.data.source, stored(job))


def test_only_a_fold_that_the_encoding_decides_goes_stale_with_it(monkeypatch):
    jobs = [job_of("labels", "lightgbm"), job_of("plain", "lightgbm"), job_of("labels", "cart")]
    folds = [run_fold(job.tasks("cpu")[0], job.data.source.load()) for job in jobs]

    def stale():
        results = (replace(j.cell_result, folds={0: f}) for j, f in zip(jobs, folds, strict=True))
        return [bool(job.resolved.changes(x)) for job, x in zip(jobs, results, strict=True)]

    assert stale() == [False, False, False]
    monkeypatch.setattr("regbench.results.encoding.ENCODING", 2)
    assert stale() == [True, False, False]


@pytest.mark.parametrize("package", ["skpro", "quantile-forest"])
def test_a_librarys_distribution_that_was_ignored_makes_a_result_stale(package, monkeypatch):
    monkeypatch.setattr("regbench.models.external.imports.version_here", lambda name: None)
    job, imports = job_of("plain", LinearRegression()), Imports(packages={package: "1.0"})
    older = stored(job, train_share=None, imports=imports)
    assert job.resolved.changes(older) == ["the model's own distribution is now scored"]
    its_own = {"main": replace(older.done[0].scores["main"], from_residuals=False)}
    assert not job.resolved.changes(stored(job, train_share=None, imports=imports, scores=its_own))
    assert not job.resolved.changes(stored(job, train_share=None))
    assert not job.resolved.changes(stored(job, imports=imports))


SELECTING = make_pipeline(make_column_transformer(("passthrough", [0])), LinearRegression())


@pytest.mark.parametrize(
    ("table", "model", "when_whole", "when_partial"),
    [
        ("labels", SELECTING, True, True),
        ("plain", SELECTING, False, False),
        ("labels", LinearRegression(), False, False),
        ("plain", XGBRegressor(), False, False),
        ("plain", make_pipeline(XGBRegressor()), False, True),
        ("plain", make_pipeline(XGBRegressor(random_state=1)), False, False),
        ("plain", TransformedTargetRegressor(BayesianRidge()), False, True),
        ("plain", CatBoostRegressor(random_seed=1, early_stopping_rounds=5), False, True),
    ],
)
def test_which_users_models_must_be_fitted_anew(table, model, when_whole, when_partial):
    job = job_of(table, model)
    about = job.data.source, job.resolved.spec, job.candidates[0]
    older = stored(job, train_share=None)
    assert fitted_otherwise(older, *about, adds_folds=False) == when_whole
    assert fitted_otherwise(older, *about, adds_folds=True) == when_partial
    assert not fitted_otherwise(stored(job), *about, adds_folds=True)
