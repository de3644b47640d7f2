"""A user's model as an object in memory: an instance, a pipeline, or a class from a notebook."""

import json
import pickle
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any

import cloudpickle

from regbench.core.cell import Settings
from regbench.core.errors import UsageError
from regbench.models.external.edits import refuse_edited_modules, refuse_lost_attributes
from regbench.models.external.identity import Identity, is_importable
from regbench.models.external.names import external_spec
from regbench.models.external.spec import ExternalSpec
from regbench.models.external.training import refuse_trained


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
    """An instance with plain settings is its class with those pinned, as if it had been named."""
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise UsageError(f"A model is a name, or has `fit` and `predict`. {model!r} is neither.")
    if isinstance(model, type):
        return _class_spec(model, model.__module__), {}
    if (settings := _plain_settings(model)) is not None:
        return _class_spec(type(model), _public_module(type(model))), settings

    from sklearn.base import clone

    unfitted = clone(model, safe=False)
    steps = [step for _, step in getattr(unfitted, "steps", [("", unfitted)])]
    identity = Identity(unfitted)
    name = "+".join(type(step).__name__ for step in steps)
    return _pickled(f"object:{name}@{identity.shape[:6]}", unfitted, identity), {}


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
    """Those that are not its class's defaults. None unless JSON holds them and they rebuild it."""
    if not hasattr(model, "get_params"):
        return None
    given, parameters = model.get_params(deep=False), signature(type(model)).parameters
    defaults = {name: parameter.default for name, parameter in parameters.items()}
    changed = {n: value for n, value in given.items() if repr(value) != repr(defaults.get(n))}
    try:
        settings: Settings = json.loads(json.dumps(changed, allow_nan=False))
        rebuilt = type(model)(**settings).get_params(deep=False)
    except (TypeError, ValueError):
        return None
    return settings if repr(rebuilt) == repr(given) else None


def _public_module(model: type) -> str:
    """`sklearn.linear_model` for what is defined in `sklearn.linear_model._ridge`."""
    parts = model.__module__.split(".")
    parents = (".".join(parts[:length]) for length in range(1, len(parts)))
    offering = (n for n in parents if vars(sys.modules[n]).get(model.__name__) is model)
    return next(offering, model.__module__)
