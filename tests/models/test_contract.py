"""What every registered model promises. A new model is tested here without being named."""

import pickle
from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
from blank_folds import make_folds
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import regbench
from regbench import models
from regbench.core.cell import Cell, Shape
from regbench.core.dataset import Dataset
from regbench.core.errors import UsageError
from regbench.data.sources import catalogue_entries
from regbench.models.spec import RUNTIME_SETTINGS
from regbench.models.specs import registered
from regbench.results.resolve import resolve
from regbench.runner import fold as fold_module
from regbench.searches.base import combinations

QUICK = {"epochs": 5, "n_estimators": 8, "iterations": 10, "steps": 5}
"""Shorter still than the smoke budget: nothing here needs a good fit."""

BATCHES = dict.fromkeys(
    ["check_methods_subset_invariance", "check_methods_sample_order_invariance"],
    "the package predicts in float32, and the check asks for 1e-7",
)
WAIVED = {
    **dict.fromkeys(["realmlp", "tabm", "tabpfn", "tabicl"], BATCHES),
    "quantile-forest": {"check_estimators_pickle": "its forest cannot be memory-mapped read-only"},
}


@pytest.fixture(params=sorted(registered()))
def spec(request):
    if registered()[request.param].checkpoint:
        request.getfixturevalue("tiny_weights")
    return registered()[request.param]


def quick_grid(spec):
    grid = {name: values[:2] for name, values in spec.grid("smoke", Shape(72, 4)).items()}
    return grid | {name: [value] for name, value in QUICK.items() if name in spec.defaults}


def build(spec):
    seed = {"random_state": 0} if "random_state" in spec.setting_names else {}
    return spec.load()(**combinations(quick_grid(spec))[0], **seed)


def problem(rows=120):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 4))
    return X, 2 * X[:, 0] + np.abs(X[:, 1]) + 0.3 * rng.normal(size=rows)


@pytest.fixture
def run_fold(task_of):
    def run_fold(spec, X, y, protocol):
        task = task_of(spec, protocol, len(y), quick_grid(spec), {"random_state": 1}, fold=3)
        result = fold_module.run_fold(task, Dataset("made-up", X, y, (), "y"))
        assert result.error is None
        return result

    return run_fold


def test_the_spec_describes_the_class(spec):
    model = spec.load()
    declared = {each.name: each.default for each in fields(model)}
    assert spec.defaults == {k: v for k, v in declared.items() if k not in RUNTIME_SETTINGS}
    assert spec.gpu == ("device" in declared)
    assert spec.probabilistic == hasattr(model, "predict_distribution")
    assert getattr(models, model.__name__) is model
    assert model.__doc__


@pytest.mark.parametrize("shape", [Shape(20, 3), Shape(618, 8), Shape(33_000, 81)])
def test_every_grid_is_valid_and_lean_costs_no_more(spec, shape):
    cost = {}
    for budget in ("paper", "lean", "smoke"):
        options = combinations(spec.grid(budget, shape))
        for settings in options:
            spec.load()(**settings).check_settings()
        cost[budget] = sum(spec.cost(shape, {**spec.defaults, **each}) for each in options)
    assert 0 < cost["lean"] <= cost["paper"]
    assert cost["smoke"] <= max(cost["paper"], 1)
    assert spec.reduction or spec.grid("lean", shape) == spec.grid("paper", shape)


@pytest.mark.parametrize("name", [name for name, each in registered().items() if each.space])
def test_draws_from_a_wide_space_fit(name):
    cell = Cell("made-up", "holdout", name, budget="smoke", search="random:4")
    resolved, (X, y) = resolve(cell, "", Shape(120, 4)), problem()
    defaults, *draws = resolved.candidates(seed=0)
    assert defaults.keys().isdisjoint(resolved.spec.space)
    assert len({repr(each) for each in draws}) == 3
    quick = {key: value for key, value in QUICK.items() if key in resolved.spec.defaults}
    for settings in draws:
        assert settings.keys() >= resolved.spec.space.keys()
        assert np.isfinite(resolved.spec.load()(**settings | quick).fit(X, y).predict(X)).all()


def test_an_invalid_setting_is_refused_by_name(spec):
    for name in spec.defaults:
        with pytest.raises(UsageError, match=name):
            spec.load()(**{name: "nonsense"}).fit(*problem())


@pytest.mark.parametrize("protocol", ["nested-cv", "holdout"])
def test_test_rows_never_reach_the_fit(run_fold, spec, protocol, monkeypatch, tmp_path, capfd):
    """All test targets and all but one test row change; that row's forecast must not."""
    monkeypatch.chdir(tmp_path)
    seen, real = [], fold_module.forecast_of
    monkeypatch.setattr(fold_module, "forecast_of", lambda p, *x: seen.append(p) or real(p, *x))
    X, y = problem()
    X[::7, 2] = np.nan
    test = make_folds(protocol, len(y))[3].test
    X[test[0], 2] = np.nan
    other_X, other_y = X.copy(), y.copy()
    other_X[test[1:]] += 50
    other_y[test] = 1000 - 9 * y[test]

    first, second = run_fold(spec, X, y, protocol), run_fold(spec, other_X, other_y, protocol)

    assert tuple(first.scores) == spec.outputs
    assert first.chosen == second.chosen
    for before, after in zip(seen[: len(seen) // 2], seen[len(seen) // 2 :], strict=True):
        assert before.point[0] == pytest.approx(after.point[0], rel=1e-6)
        spreads = [
            np.diff([x.distribution.quantile(q)[0] for q in (0.1, 0.9)]) for x in (before, after)
        ]
        assert spreads[0] == pytest.approx(spreads[1], rel=1e-5)
    assert all(second.scores[name].rmse > 100 for name in spec.outputs)
    assert capfd.readouterr() == ("", "")
    assert not list(tmp_path.iterdir())


def test_constant_and_duplicated_columns_and_30_rows(run_fold, spec):
    X, y = problem(30)
    nearly_constant = 0.998 + np.finfo(float).eps * (np.arange(30) % 2)
    X = np.column_stack([X, X[:, 0], np.zeros(30), nearly_constant])
    for scores in run_fold(spec, X, y, "holdout").scores.values():
        assert scores.rmse < 10 * y.std()


@pytest.mark.parametrize("unit", [2.0**30, 2.0**-30])
def test_the_targets_unit_does_not_matter(run_fold, spec, unit):
    """Targets of the order of 1e9 and 1e-9. A power of two scales without rounding."""
    X, y = problem()
    plain, scaled = (run_fold(spec, X, y * each, "nested-cv").scores for each in (1, unit))
    for name in spec.outputs:
        assert scaled[name].rmse / unit == pytest.approx(plain[name].rmse, rel=0.02)
        assert scaled[name].crps / unit == pytest.approx(plain[name].crps, rel=0.02)
        if plain[name].nll is None:
            continue
        assert scaled[name].nll_z == pytest.approx(plain[name].nll_z, abs=0.02)
        assert scaled[name].nll - scaled[name].nll_z == pytest.approx(
            np.log(unit * y.std()), abs=0.2
        )


def test_works_alone_with_scikit_learn(spec):
    X, y = problem()
    frame = pd.DataFrame(X, columns=["a b", 'c"[0]<', "d,e:{}", "é"])
    model = build(spec).fit(frame, pd.Series(y))
    expected = model.predict(frame)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(frame), expected)
    np.testing.assert_array_equal(clone(model).fit(X, y).predict(X), expected)
    pipeline = make_pipeline(StandardScaler(), build(spec))
    search = GridSearchCV(
        pipeline, {"standardscaler__with_mean": [True]}, cv=2, error_score="raise"
    )
    assert np.isfinite(search.fit(frame, y).best_score_)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_passes_scikit_learns_checks(spec, monkeypatch):
    # A fit of a few steps need not reach scikit-learn's R² of 0.5.
    model = build(spec)
    tags = model.__sklearn_tags__()
    tags.regressor_tags = replace(tags.regressor_tags, poor_score=True)
    monkeypatch.setattr(type(model), "__sklearn_tags__", lambda _: tags)
    results = check_estimator(model, on_fail=None, expected_failed_checks=WAIVED.get(spec.name))
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert len(results) > 40


@pytest.mark.slow
def test_runs_on_every_dataset(spec, mirror):
    names = [entry.name for entry in catalogue_entries()]
    scores = regbench.run(names, spec.name, budget="smoke", folds=1, quiet=True)
    assert set(scores.dataset) == set(names)
    assert np.isfinite(scores[["rmse", "crps"]]).all(axis=None)
    assert np.isfinite(scores.nll.dropna()).all()
