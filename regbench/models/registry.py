"""The built-in models: every `SPEC` in `models/specs`."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from regbench.core.errors import unknown
from regbench.models import specs
from regbench.models.external import external_spec, is_external
from regbench.models.spec import ModelSpec


@cache
def registered() -> Mapping[str, ModelSpec]:
    modules = (f"{specs.__name__}.{module.name}" for module in iter_modules(specs.__path__))
    found = (import_module(module).SPEC for module in modules)
    return {spec.name: spec for spec in found}


def find_spec(name: str) -> ModelSpec:
    """A built-in model by name, or a user's by `file.py:Class` or `package.module:Class`."""
    if is_external(name):
        return external_spec(name)
    if name not in registered():
        raise unknown("model", name, registered())
    return registered()[name]
