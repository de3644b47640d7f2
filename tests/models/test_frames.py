"""Which of a user's models get a DataFrame, and what is in it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostRegressor
from sklearn.base import clone
from sklearn.compose import (
    TransformedTargetRegressor,
    make_column_selector,
    make_column_transformer,
)
from sklearn.ensemble import BaggingRegressor, HistGradientBoostingRegressor, VotingRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from xgboost import XGBRegressor

from regbench.api.run import plan
from regbench.core.schema import Column, Schema
from regbench.models import LightGBM
from regbench.models.adapter import Adapter
from regbench.models.encoding import Encoding
from regbench.models.external.spec import Cloner
from regbench.models.selection import takes_frame
from regbench.request.options.commands import RunOptions
from regbench.runner.fold import fit_fold, run_fold


def selecting(numbers=("area",), labels=("zone",), unknown="ignore"):
    numbers, labels = (x if callable(x) else list(x) for x in (numbers, labels))
    encoder = OneHotEncoder(handle_unknown=unknown)
    return make_pipeline(
        make_column_transformer((StandardScaler(), numbers), (encoder, labels)), Ridge()
    )


@pytest.fixture
def flats(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"zone": rng.choice(list("abcd"), 200), "area": rng.normal(70, 20, 200)})
    table["price"] = 2 * table.area + table.zone.map({"a": 0, "b": 90, "c": -40, "d": 30})
    table["price"] += rng.normal(0, 5, 200)
    table.to_csv("flats.csv", index=False)
    return table


def first_fold(model):
    (job,) = plan(RunOptions("flats.csv:price", model, protocol="kfold:4", quiet=True)).jobs
    return job.tasks("cpu")[0], job.data.source.load()


@pytest.mark.parametrize(
    "model",
    [
        selecting(),
        selecting([1], [0]),
        selecting([False, True], [True, False]),
        selecting(
            make_column_selector(dtype_include="number"),
            make_column_selector(dtype_exclude="number"),
        ),
        TransformedTargetRegressor(GridSearchCV(selecting([1], [0]), {"ridge__alpha": [1]}, cv=2)),
    ],
)
def test_a_pipeline_that_selects_columns_scores_as_it_does_on_the_users_own_frame(flats, model):
    task, dataset = first_fold(model)
    known, test = flats.iloc[task.fold.known], flats.iloc[task.fold.test]
    own = clone(model).fit(known[["zone", "area"]], known.price).predict(test[["zone", "area"]])
    result = run_fold(task, dataset)
    assert result.error is None
    assert result.scores["main"].rmse == pytest.approx(np.sqrt(np.mean((own - test.price) ** 2)))
    assert result.environment["encoding"] == "1"


def test_only_a_model_that_refers_to_columns_takes_a_frame():
    assert takes_frame(VotingRegressor([("a", Ridge()), ("b", selecting())]))
    assert takes_frame(make_pipeline(make_union(selecting()[0]), Ridge()))
    assert takes_frame(HistGradientBoostingRegressor(categorical_features=[0]))
    assert takes_frame(CatBoostRegressor(cat_features=["zone"]))
    assert takes_frame(XGBRegressor(monotone_constraints=(0, 1)))
    for model in Ridge(), HistGradientBoostingRegressor(), XGBRegressor(), CatBoostRegressor():
        assert not takes_frame(make_pipeline(StandardScaler(), BaggingRegressor(model)))
    assert not takes_frame(make_pipeline(StandardScaler(), LightGBM()))


def test_an_instance_may_say_which_it_takes():
    plain, written_for_arrays = Ridge(), selecting([1], [0])
    plain.takes_frame, written_for_arrays.takes_frame = True, False
    assert takes_frame(Cloner(plain)())
    assert not takes_frame(Cloner(written_for_arrays)())


RECORDERS = """
class Arrays:
    def fit(self, X, y, X_val, y_val):
        self.given = [X, X_val]

    def predict(self, X):
        self.given.append(X)
        return [0.0] * len(X)

class Frames(Arrays):
    takes_frame = True
"""


def test_every_part_of_a_fold_has_the_tables_order_categories_and_gaps(flats):
    flats.loc[::5, "area"] = flats.loc[::9, "zone"] = np.nan
    flats.round(2).to_csv("flats.csv", index=False)
    Path("given.py").write_text(RECORDERS)
    given = {}
    for name in "Frames", "Arrays":
        task, dataset = first_fold(f"given.py:{name}")
        tuned = fit_fold(task, dataset).tuned
        tuned.predict(dataset.X[task.fold.test])
        given[name] = tuned.model.model.given
    table, fold = flats.round(2)[["zone", "area"]].astype({"zone": "category"}), task.fold
    parts = fold.train, fold.validation, fold.validation, fold.test
    for rows, frame, array in zip(parts, given["Frames"], given["Arrays"], strict=True):
        pd.testing.assert_frame_equal(frame, table.iloc[rows].reset_index(drop=True))
        median = table.area[fold.train].median()
        np.testing.assert_allclose(array[:, -1], table.area[rows].fillna(median))
        assert array.shape == (len(rows), 5)


@pytest.mark.parametrize(
    "model",
    [
        selecting(),
        selecting(unknown="error"),
        XGBRegressor(enable_categorical=True, n_estimators=5, n_jobs=1),
        CatBoostRegressor(5, cat_features=[0], verbose=0, allow_writing_files=False),
    ],
)
def test_a_new_label_fails_no_model_and_moves_no_other_row(model):
    schema = Schema((Column("zone", ("a", "b", "c")), Column("area")))
    X = np.column_stack([np.arange(60) % 2, 1 - np.arange(60) % 2, np.arange(60.0)])
    adapter = Adapter(lambda: model, {}, encoding=Encoding(schema, np.zeros(3)))
    adapter.fit(X, X @ [30, 0, 1])
    with_new = adapter.outputs(np.vstack([X, [0, 0, 7]]))["main"].point
    np.testing.assert_allclose(with_new[:-1], adapter.outputs(X)["main"].point)


def test_a_pipeline_finds_the_integers_that_it_names(flats):
    flats["zone"] = pd.Categorical(flats.zone.map({"a": 1, "b": 2, "c": 10, "d": 11}))
    named = selecting().set_params(columntransformer__onehotencoder__categories=[[1, 2, 10, 11]])
    (job,) = plan(RunOptions(flats, named, target="price", protocol="kfold:4", quiet=True)).jobs
    result = run_fold(job.tasks("cpu")[0], job.data.source.load())
    assert result.scores["main"].rmse < 10  # The noise is 5, and the zones are worth about 47.
