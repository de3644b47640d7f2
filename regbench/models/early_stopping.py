"""Stops a user's XGBoost, LightGBM or CatBoost estimator on the validation rows, if it asks to."""

from inspect import signature
from typing import Any

from regbench.core.arrays import Floats
from regbench.models.inspection import is_pipeline

_SWITCHES: dict[str, dict[str, Any]] = {
    "xgboost": {"early_stopping_rounds": None},
    "lightgbm": dict.fromkeys(
        ("early_stopping_round", "early_stopping_rounds", "early_stopping", "n_iter_no_change"), 0
    ),
    "catboost": {
        "use_best_model": False,
        **dict.fromkeys(("early_stopping_rounds", "od_wait", "od_pval", "od_type")),
    },
}
"""The settings that turn early stopping on, each with the value that turns it off."""

_LENGTHS = (
    *("n_estimators", "iterations", "num_iterations", "num_iteration", "n_iter", "max_iter"),
    *("num_boost_round", "num_round", "num_rounds", "nrounds", "num_tree", "num_trees"),
)
"""The libraries' names for the number of trees."""


def stops_early(model: Any) -> bool:
    booster = _last_step(model)
    return bool(_library(booster) in _SWITCHES and _without_stopping(booster))


def fit_with_stopping(model: Any, X: Floats, y: Floats, X_val: Floats, y_val: Floats) -> None:
    if is_pipeline(model):
        if len(model.steps) > 1:
            from sklearn.pipeline import Pipeline

            head = Pipeline(model.steps[:-1])
            X, X_val = head.fit_transform(X, y), head.transform(X_val)
        fit_with_stopping(model.steps[-1][1], X, y, X_val, y_val)
    elif "eval_X" in signature(model.fit).parameters:
        model.fit(X, y, eval_X=X_val, eval_y=y_val)
    elif _library(model) == "xgboost":
        model.fit(X, y, eval_set=[(X_val, y_val)], verbose=False)
    else:
        model.fit(X, y, eval_set=[(X_val, y_val)])


def stop_where(stopped: Any, model: Any) -> int:
    """Set an unfitted model to grow as many trees as a stopped one kept, and return that number."""
    stopped, booster = _last_step(stopped), _last_step(model)
    settings = _without_stopping(booster)
    if _library(booster) == "xgboost":
        trees = stopped.best_iteration + 1
    elif _library(booster) == "lightgbm":
        trees = stopped.best_iteration_ or stopped.n_estimators_
    else:
        trees = stopped.tree_count_
        # Left to itself, CatBoost would choose another rate for the shorter fit.
        if "eta" not in booster.get_params():
            settings["learning_rate"] = stopped.learning_rate_
    names = [name for name in _LENGTHS if name in booster.get_params()] or ["n_estimators"]
    booster.set_params(**settings, **dict.fromkeys(names, int(trees)))
    return int(trees)


def _without_stopping(booster: Any) -> dict[str, Any]:
    """Return the settings that would turn its early stopping off."""
    given = booster.get_params()
    settings: dict[str, Any] = {
        name: off for name, off in _SWITCHES[_library(booster)].items() if given.get(name)
    }
    callbacks = given.get("callbacks") or []
    others = [each for each in callbacks if type(each).__name__ != "EarlyStopping"]
    if len(others) < len(callbacks):
        settings["callbacks"] = others
    return settings


def _last_step(model: Any) -> Any:
    return _last_step(model.steps[-1][1]) if is_pipeline(model) else model


def _library(booster: Any) -> str:
    """Return where its `fit` is defined, which leaves out a subclass that has one of its own."""
    return str(booster.fit.__module__).partition(".")[0]
