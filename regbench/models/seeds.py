"""Hands a fold's seed to a user's model, and to the estimators inside it."""

from collections.abc import Iterator
from inspect import signature
from typing import Any

from regbench.core.cell import Settings

SEED_NAMES = ("random_state", "random_seed", "seed")

_FIXED_BY_DEFAULT = ("xgboost", "lightgbm", "catboost")
"""Libraries whose estimators use one constant seed when they are given none."""


def has_seed(settings: Settings) -> bool:
    return any(settings.get(name) is not None for name in SEED_NAMES)


def with_runtime(settings: Settings, runtime: Settings) -> Settings:
    """Add what the run sets, without a second seed beside one that the user has set."""
    if has_seed(settings):
        runtime = {name: value for name, value in runtime.items() if name != "random_state"}
    return {**runtime, **settings}


def seeded(model_class: Any, seed: int, /, **settings: Any) -> Any:
    """Make a model in which every estimator that lacks a seed has one."""
    if isinstance(model_class, type) and (name := _unset_seed(_defaults(model_class) | settings)):
        settings[name] = seed
    model = model_class(**settings)
    # Each gets its own, so that two like members of an ensemble differ.
    for offset, estimator in enumerate(_needing_seeds(model)):
        _give(estimator, (seed + offset) % 2**31)
    return model


def lacks_seeds(model: Any) -> bool:
    """Return whether `seeded` would give a seed to a model, or to an estimator inside it."""
    return any(_unset_seed(own_settings(each)) for each in _needing_seeds(model))


def own_settings(estimator: Any) -> Settings:
    """Return an estimator's settings, with those that CatBoost omits when they are unset."""
    if not hasattr(estimator, "get_params"):
        held = getattr(estimator, "__dict__", {})
        return {name: held[name] for name in _defaults(type(estimator)) if name in held}
    given = dict(estimator.get_params(deep=False))
    if _library(estimator) == "catboost":
        return {"random_state": None, **given}
    return given


def _needing_seeds(model: Any) -> Iterator[Any]:
    """Yield the model, and the inner estimators that the global generators do not reach.

    A wrapper from outside scikit-learn may copy an unseeded estimator so that the copies differ.
    """
    yield model
    parts = model.get_params(deep=True).values() if hasattr(model, "get_params") else ()
    for part in parts:
        if hasattr(part, "get_params") and not isinstance(part, type):
            in_a_pipeline = _library(model) == "sklearn" and _library(part) != "sklearn"
            if in_a_pipeline or _library(part) in _FIXED_BY_DEFAULT:
                yield part


def _give(estimator: Any, seed: int) -> None:
    if (name := _unset_seed(own_settings(estimator))) is None:
        return
    if hasattr(estimator, "set_params"):
        estimator.set_params(**{name: seed})
    else:
        setattr(estimator, name, seed)


def _unset_seed(settings: Settings) -> str | None:
    if has_seed(settings):
        return None
    return next((name for name in SEED_NAMES if name in settings), None)


def _defaults(model_class: type) -> dict[str, Any]:
    return {name: each.default for name, each in signature(model_class).parameters.items()}


def _library(estimator: Any) -> str:
    return type(estimator).__module__.partition(".")[0]
