"""What a model's class or instance says of itself, before it is fitted."""

from contextlib import suppress
from functools import partial
from inspect import Parameter, signature
from typing import Any

from regbench.core.errors import ModelError

# These are known by where their `predict` is defined. That needs no import, and leaves out a
# subclass with a `predict` of its own, whose forecast may be in other units than its spread.
_PIPELINE = "sklearn.pipeline"
_SEARCH = "sklearn.model_selection._search"
_NGBOOST = "ngboost.ngboost"
_SKPRO = "skpro.regression.base._base"
_QUANTILE_FOREST = "quantile_forest._quantile_forest"
_TARGET_TRANSFORMER = "sklearn.compose._target"

_OTHER_DISTRIBUTIONS = (
    *("pred_dist", "predict_dist", "predict_proba"),
    *("predict_quantiles", "predict_interval"),
)


def is_probabilistic(model: Any) -> bool:
    """Whether an instance predicts a distribution, or the one that a class or a factory makes."""
    is_wrapper_class = isinstance(model, type) and _home(model) in (_PIPELINE, _SEARCH)
    if is_wrapper_class or not hasattr(model, "predict"):
        try:
            model = model()
        except TypeError:  # It has a setting without a default.
            return distribution_method(model) is not None
    _, model = unwrapped(model)
    if transforms_target(model):
        return model.regressor is not None and is_probabilistic(model.regressor)
    return gives_spread(model) or distribution_method(model) is not None


def distribution_method(model: Any) -> Any:
    """Return `predict_distribution`, or what a known library has in its place, or None."""
    if hasattr(model, "predict_distribution"):
        return model.predict_distribution
    if _home(model) in (_SKPRO, _QUANTILE_FOREST):
        from regbench.models.library_distributions import from_quantile_forest, from_skpro

        return partial(from_skpro if _home(model) == _SKPRO else from_quantile_forest, model)
    return model.pred_dist if _home(model) == _NGBOOST else None


def unused_distribution(model: Any) -> str | None:
    """Name something in a model that was scored by its points, which offers a distribution."""
    parts = model.get_params(deep=True).values() if hasattr(model, "get_params") else ()
    for part in (model, *parts):
        if isinstance(part, type) or not hasattr(part, "predict"):
            continue
        if any(base.__name__ == "ClassifierMixin" for base in type(part).__mro__):
            continue
        if part is not model and is_probabilistic(part):
            return f"its {type(part).__name__}"
        if method := next((name for name in _OTHER_DISTRIBUTIONS if hasattr(part, name)), None):
            return f"{type(part).__name__}.{method}"
    return None


def is_pipeline(model: Any) -> bool:
    return getattr(model.fit, "__module__", None) == _PIPELINE


def transforms_target(model: Any) -> bool:
    return _home(model) == _TARGET_TRANSFORMER and not isinstance(model, type)


def gives_spread(model: Any) -> bool:
    if _home(model) == "sklearn.dummy":  # It takes `return_std`, and answers with zeros.
        return False
    return "return_std" in signature(model.predict).parameters


def unwrapped(model: Any) -> tuple[list[Any], Any]:
    """The transformers that rows pass through, and the estimator that then predicts them."""
    if distribution_method(model) is not None:
        return [], model
    if _home(model) == _SEARCH:
        return unwrapped(getattr(model, "best_estimator_", model.estimator))
    if _home(model) == _PIPELINE:
        *first, last = (step for _, step in model.steps)
        inner, estimator = unwrapped(last)
        return [step for step in first if step not in (None, "passthrough")] + inner, estimator
    return [], model


def validation_parameter(model: Any) -> Parameter | None:
    """The argument of `fit` that takes the validation rows."""
    # scikit-learn's own boosting has these arguments, but refuses them unless it stops early.
    if model.fit.__module__.startswith("sklearn."):
        return None
    return signature(model.fit).parameters.get("X_val")


def validation_target(model: Any) -> str:
    """The name under which `fit` takes the validation rows' targets."""
    parameters = signature(model.fit).parameters
    for name in ("y_val", "Y_val"):
        if name in parameters:
            return name
    if takes_any_keyword(model.fit):
        return "y_val"
    raise ModelError("its `fit` takes X_val, so it must take y_val or Y_val too")


def setting_names(model_class: Any) -> list[str]:
    """List a class's or a factory's settings, with those that it passes on as keywords."""
    parameters = signature(model_class).parameters.values()
    names = [each.name for each in parameters if each.kind is not Parameter.VAR_KEYWORD]
    may_list_them = hasattr(model_class, "get_params") or not isinstance(model_class, type)
    if len(names) < len(parameters) and may_list_them:
        with suppress(TypeError):  # It has a setting without a default.
            model = model_class()
            if hasattr(model, "get_params"):
                names += model.get_params(deep=False)
    return names


def takes_any_keyword(function: Any) -> bool:
    parameters = signature(function).parameters.values()
    return any(each.kind is Parameter.VAR_KEYWORD for each in parameters)


def _home(model: Any) -> str | None:
    """The module that defines its `predict`."""
    return getattr(model.predict, "__module__", None) if hasattr(model, "predict") else None
