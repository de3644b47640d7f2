"""One light module per model: what is known of it without importing it."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from regbench.models.spec import ModelSpec


@cache
def registered() -> Mapping[str, ModelSpec]:
    found = (import_module(f"{__name__}.{each.name}").SPEC for each in iter_modules(__path__))
    return {spec.name: spec for spec in found}
