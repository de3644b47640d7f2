"""The packages that only some models need. The specs import this module, so it imports little."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from regbench.core.errors import UsageError


@dataclass(frozen=True)
class Extra:
    name: str
    """The extra's name in pyproject.toml."""
    package: str

    @property
    def command(self) -> str:
        return f'pip install "regbench[{self.name}]"'

    @property
    def installed(self) -> bool:
        return find_spec(self.package.replace("-", "_")) is not None

    def require(self) -> None:
        if not self.installed:
            raise UsageError(f"This model needs the package {self.package}: {self.command}")

    def load(self, submodule: str = "") -> Any:
        """Import the package. A fit does so, so that its estimator can be imported without it."""
        self.require()
        return import_module(self.package.replace("-", "_") + (submodule and f".{submodule}"))


CREPES = Extra("conformal", "crepes")
PYTABKIT = Extra("pytabkit", "pytabkit")
QUANTILE_FOREST = Extra("quantile-forest", "quantile-forest")
TABICL = Extra("tabicl", "tabicl")
TABPFN = Extra("tabpfn", "tabpfn")
