"""Finds classes by their module's name, so that adding one takes only a new file."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from regbench.core.errors import unknown


@cache
def kinds(package: str) -> list[str]:
    modules = iter_modules(import_module(package).__path__)
    return [module.name.replace("_", "-") for module in modules if module.name != "base"]


def parse(package: str, noun: str, text: str) -> Any:
    """Build what a name stands for. `kfold:5` gives `KIND.parse("5")` of the module `kfold`."""
    kind, _, argument = text.partition(":")
    if kind not in kinds(package):
        raise unknown(noun, kind, kinds(package))
    return import_module(f"{package}.{kind.replace('-', '_')}").KIND.parse(argument)
