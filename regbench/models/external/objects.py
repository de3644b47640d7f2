"""A user's model as an object in memory: an instance, a pipeline, or a class from a notebook."""

import json
import pickle
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any

import cloudpickle

from regbench.core.cell import Cell, Settings
from regbench.core.errors import UsageError
from regbench.models.external.edits import refuse_edited_modules, refuse_lost_attributes
from regbench.models.external.identity import Identity, is_importable
from regbench.models.external.names import external_spec
from regbench.models.external.spec import ExternalSpec
from regbench.models.external.training import refuse_trained
from regbench.models.seeds import own_settings


@dataclass(frozen=True)
class ObjectSpec(ExternalSpec):
    payload: bytes = b""
    """The object, pickled for the workers. It is never stored."""
    modules: Sequence[str] = ()

    @property
    def _roots(self) -> Sequence[str]:
        return self.modules

    def _import(self) -> Any:
        return pickle.loads(self.payload)


def object_spec(model: Any) -> tuple[ExternalSpec, Settings]:
    """Return an object's spec and pins. An instance with plain settings counts as its class."""
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise UsageError(f"A model is a name, or has `fit` and `predict`. {model!r} is neither.")
    if isinstance(model, type):
        return _class_spec(model, model.__module__), {}
    if (settings := _plain_settings(model)) is not None:
        return _class_spec(type(model), _public_module(type(model))), settings

    from sklearn.base import clone

    unfitted = clone(model, safe=False)
    identity = Identity(unfitted)
    name = "+".join(type(step).__name__ for step in _steps(unfitted))
    return _pickled(f"object:{name}@{identity.shape[:6]}", unfitted, identity), {}


def readable_name(model: Any) -> str:
    """Return a label such as `StandardScaler + Ridge(alpha=3)`."""
    if isinstance(model, type):
        return model.__name__
    names = []
    for step in _steps(model):
        if hasattr(step, "fit"):
            shown = {n: v for n, v in _changed_settings(step).items() if _is_short(v)}
            names.append(Cell("", "", type(step).__name__, shown).variant)
    return " + ".join(names)


def _is_short(value: Any) -> bool:
    return isinstance(value, int | float | str) and value == value  # NaN differs from itself.


def _steps(model: Any) -> list[Any]:
    steps = getattr(model, "steps", None) if hasattr(model, "named_steps") else None
    return [step for _, step in steps] if steps else [model]


def _changed_settings(model: Any) -> Settings:
    """Return the settings that are not its class's defaults."""
    parameters = signature(type(model)).parameters
    defaults = {name: parameter.default for name, parameter in parameters.items()}
    given = own_settings(model)
    return {name: each for name, each in given.items() if repr(each) != repr(defaults.get(name))}


def refuse_altered(model: Any, spec: ExternalSpec) -> None:
    """Refuse to run an object that was trained, or changed in a way that no worker would see."""
    refuse_trained(model)
    refuse_lost_attributes(model)
    refuse_edited_modules(spec.importer)


def _class_spec(model: type, module: str) -> ExternalSpec:
    if is_importable(model) and "." not in model.__qualname__:
        return external_spec(f"{module}:{model.__name__}")
    return _pickled(f"object:{model.__name__}", model, Identity(model))


def _pickled(name: str, model: Any, identity: Identity) -> ObjectSpec:
    try:
        payload = cloudpickle.dumps(model)
    except (pickle.PicklingError, TypeError, RuntimeError) as error:
        raise UsageError(
            f"{name} cannot be sent to a worker ({error}). Let it open such things in `fit`."
        ) from error
    modules = sorted(identity.modules)
    return ObjectSpec(name, name, revision=identity.code, payload=payload, modules=modules)


def _plain_settings(model: Any) -> Settings | None:
    """Return its changed settings, or None unless JSON holds them and they rebuild it."""
    if not hasattr(model, "get_params"):
        return None
    given, changed = model.get_params(deep=False), _changed_settings(model)
    try:
        settings: Settings = json.loads(json.dumps(changed, allow_nan=False))
        rebuilt = type(model)(**settings).get_params(deep=False)
    except (TypeError, ValueError):
        return None
    return settings if repr(rebuilt) == repr(given) else None


def _public_module(model: type) -> str:
    """Return the shortest module that offers a class, as `sklearn.linear_model` does `Ridge`."""
    parts = model.__module__.split(".")
    parents = (".".join(parts[:length]) for length in range(1, len(parts)))
    offering = (n for n in parents if vars(sys.modules[n]).get(model.__name__) is model)
    return next(offering, model.__module__)
