"""Refuses an object that has been trained already, since it may have seen the test rows."""

import copy
import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from inspect import signature
from typing import Any

import cloudpickle
import numpy as np

from regbench.core.arrays import Floats
from regbench.core.errors import UsageError
from regbench.models.seeds import own_settings

_WRITES_TO_INITIALISE = 8
"""The most writes to a tensor that initialising takes. Training adds one for each step."""

_TELLING_R_SQUARED = 0.5
"""The share of the targets' variance that untrained weights are not expected to explain."""

_CHANCE = 1e-4
"""Roughly how often random weights come as near to the best line as a refused model."""


def refuse_trained(model: Any) -> None:
    """Look for the marks that training leaves, in all that a copy of the model would keep."""
    for part in _kept_parts(model):
        if _has_marks_of_training(part) or _holds_learned_values(part):
            raise _refusal(model, part, "has been trained")


def refuse_foresight(model: Any, X: Floats, y: Floats, frame: Any = None) -> None:
    """Ask each part for predictions before any fit, which finds training that left no mark.

    `frame` holds the same rows as `X`, for a model that takes a DataFrame.
    """
    X, y = X[:500], y[:500]
    forms = [X, _standardised(X)] + ([] if frame is None else [frame[:500]])
    for part in _kept_parts(model):
        if isinstance(part, type) or not (hasattr(part, "predict") or _is_network(part)):
            continue
        if not _is_as_built(part) and _predicts_well(part, forms, X, y):
            raise _refusal(model, part, "predicts well before it is fitted")


def _refusal(model: Any, part: Any, fault: str) -> UsageError:
    name = type(part).__name__
    subject = f"This {name}" if part is model else f"The model holds a {name} that"
    return UsageError(
        f"{subject} {fault}, so it may have seen the test rows. Pass the class or a fresh "
        "instance. Weights from other data can be loaded from a file in `fit`."
    )


class _Collector(cloudpickle.Pickler):  # type: ignore[misc]
    """Lists the objects in a value, with those that a notebook's functions refer to."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.parts: list[Any] = []

    def reducer_override(self, value: Any) -> Any:
        self.parts.append(value)
        if isinstance(value, np.ndarray) or _is_tensor(value):
            return tuple, ()
        return super().reducer_override(value)


def _kept_parts(model: Any) -> list[Any]:
    collector = _Collector()
    for value in _copied_whole(model):
        with suppress(Exception):  # A model in a file need not be picklable.
            collector.dump(value)
    return collector.parts


def _copied_whole(value: Any) -> Iterator[Any]:
    """Yield what scikit-learn's `clone` copies as it is. The rest is built anew from settings."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from _copied_whole(item)
    elif isinstance(value, type) or not hasattr(value, "get_params"):
        yield value
    elif type(value).__name__ == "FrozenEstimator":
        yield value.estimator
    else:
        yield type(value)
        yield from _copied_whole(value.get_params(deep=False))


def _has_marks_of_training(part: Any) -> bool:
    if _is_tensor(part):
        is_weight = part.is_leaf and part.requires_grad
        return bool(is_weight and (part.grad is not None or part._version > _WRITES_TO_INITIALISE))
    if isinstance(part, type):
        return False
    if type(part).__name__ == "Booster":
        return True
    if not (hasattr(part, "fit") and hasattr(part, "get_params")):
        return False
    learned = (name for name, value in vars(part).items() if value is not None)
    return any(name.endswith("_") and not name.startswith("_") for name in learned)


def _holds_learned_values(part: Any) -> bool:
    """Return whether a plain model has other arrays than a new one, or has filled a container."""
    first, second = _rebuilt(part), _rebuilt(part)
    if first is None or second is None:
        return False
    for name, value in vars(part).items():
        built = vars(first).get(name)
        if isinstance(built, list | dict | set) and not built and type(value) is type(built):
            if value:
                return True
        elif (numbers := _numbers(value)) is not None:
            is_repeatable = _numbers(built) == _numbers(vars(second).get(name))
            if is_repeatable and numbers != _numbers(built):
                return True
    return False


def _is_as_built(part: Any) -> bool:
    """Return whether a plain model equals a new one, as a formula with known constants does."""
    built = _rebuilt(part)
    if built is None or vars(built).keys() != vars(part).keys():
        return False
    try:
        return all(
            cloudpickle.dumps(value) == cloudpickle.dumps(vars(built)[name])
            for name, value in vars(part).items()
        )
    except Exception:  # A model in a file need not be picklable.
        return False


def _rebuilt(part: Any) -> Any:
    """Return a new plain model with the same settings, or None if one cannot be made."""
    if isinstance(part, type) or hasattr(part, "get_params") or not hasattr(part, "fit"):
        return None
    with suppress(Exception):  # It cannot be built from its own attributes.
        settings = own_settings(part)
        if hasattr(part, "__dict__") and set(settings) == set(signature(type(part)).parameters):
            return type(part)(**settings)
    return None


def _numbers(value: Any) -> bytes | None:
    """Return the contents of an array, a Series or a DataFrame of numbers, or else None."""
    is_pandas = type(value).__module__.startswith("pandas.") and hasattr(value, "to_numpy")
    array = value.to_numpy() if is_pandas else value
    return array.tobytes() if isinstance(array, np.ndarray) and not array.dtype.hasobject else None


def _predicts_well(part: Any, forms: list[Any], X: Floats, y: Floats) -> bool:
    for features in forms:
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            predicted = _prediction(copy.deepcopy(part), features.copy()).reshape(y.shape)
            for target in (y, _standardised(y)):
                error = np.mean((predicted - target) ** 2) / target.var()
                if error < 1 - _TELLING_R_SQUARED and error < _error_beyond_luck(X, y):
                    return True
    return False


def _error_beyond_luck(X: Floats, y: Floats) -> float:
    """Return the share of the targets' variance that a lucky random line would still leave.

    That is the best line's share and a margin. Among k independent features and an intercept,
    random weights come within a margin m with a chance of about m ** ((k + 1) / 2).
    """
    features, target = _standardised(X), _standardised(y)
    slopes, _, rank, singular_values = np.linalg.lstsq(features, target)
    if not rank:
        return 1.0
    best = np.mean((features @ slopes - target) ** 2)
    independent = np.sum(singular_values**2) ** 2 / np.sum(singular_values**4)
    return float(best + _CHANCE ** (2 / (independent + 1)))


def _prediction(part: Any, X: Floats) -> Floats:
    if hasattr(part, "predict"):
        return np.asarray(part.predict(X), dtype=np.float64)
    rows = sys.modules["torch"].as_tensor(X).float()
    return np.asarray(part.float().eval()(rows).detach(), dtype=np.float64)


def _standardised(values: Floats) -> Floats:
    spread = values.std(axis=0)
    return np.asarray((values - values.mean(axis=0)) / np.where(spread > 0, spread, 1))


def _is_tensor(value: Any) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def _is_network(value: Any) -> bool:
    """Return whether it is a PyTorch module made of others. One layer may be right by chance."""
    is_module = "torch" in sys.modules and isinstance(value, sys.modules["torch"].nn.Module)
    return is_module and any(True for _ in value.children())
