"""A user's model, named `file.py:Class` or `package.module:Class`. Finding it does not run it."""

import hashlib
import site
import sys
from dataclasses import dataclass
from functools import cache
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from regbench.core.cell import Settings, Shape
from regbench.core.errors import UsageError, unknown
from regbench.models.adapter import setting_names
from regbench.models.spec import ModelSpec


@dataclass(frozen=True)
class ExternalSpec(ModelSpec):
    """Its defaults and grid are in its source, which its revision is a hash of."""

    file: Path | None = None
    source: bytes | None = None
    """The file as it was read. Workers run this, so they need no copy and see no later edit."""

    @property
    def defaults(self) -> Settings:
        return {}

    @property
    def setting_names(self) -> list[str]:
        return setting_names(self.load())

    def load(self) -> Any:
        module_name, name = self.path.rsplit(":", 1)
        try:
            if self.file is None or self.source is None:
                module = import_module(module_name)
            else:
                module = _run_source(self.file, self.source)
        except (Exception, SystemExit) as error:
            raise UsageError(
                f"Cannot import {module_name}: {type(error).__name__}: {error}"
            ) from error
        classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
        model = getattr(module, name, None)
        if not isinstance(model, type):
            raise unknown(f"class in {module_name}", name, classes)
        if not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise UsageError(f"{self.name} is not a regressor: it needs `fit` and `predict`.")
        return model


def is_external(model: str) -> bool:
    return ":" in model or model.endswith(".py")


def stored_name(model: str) -> str:
    """What results call a model: a file is known by its name, wherever it lies."""
    place, _, name = model.rpartition(":")
    return f"{Path(place).name}:{name}" if place.endswith(".py") else model


def external_spec(model: str) -> ExternalSpec:
    place, _, name = model.rpartition(":")
    if not (place and name.isidentifier()):
        raise UsageError(f"Name a model as FILE.py:Class or package.module:Class, not {model!r}.")
    described: dict[str, Any] = {
        "name": stored_name(model),
        "path": model,
        "summary": "A model from outside regbench",
        "cost": _unknown_cost,
    }
    file = Path(place if place.endswith(".py") else place.replace(".", "/") + ".py").expanduser()
    if file.is_file() and (place.endswith(".py") or "." not in place):
        source = file.read_bytes()
        return ExternalSpec(**described, revision=_hash(source), file=file.resolve(), source=source)
    if place.endswith(".py"):
        raise UsageError(f"There is no file {place}. Give its path from the current folder.")
    return ExternalSpec(**described, revision=_module_revision(place))


def _module_revision(module: str) -> str:
    """An installed package's version, or else a hash of all its sources. Nothing is imported."""
    package = module.partition(".")[0]
    found = find_spec(package) if package.isidentifier() else None
    if found is None:
        raise UsageError(
            f"There is no module {module}. Install it, or name its file: FILE.py:Class."
        )
    places = [Path(place) for place in found.submodule_search_locations or [found.origin or ""]]
    installed = {Path(folder) for folder in (*site.getsitepackages(), site.getusersitepackages())}
    versions = [metadata.version(each) for each in _distributions().get(package, ())]
    if versions and all(place.parent in installed for place in places):
        return " ".join(versions)
    files = (file for place in places for file in (place, *sorted(place.rglob("*.py"))))
    return _hash(b"".join(file.read_bytes() for file in files if file.is_file()))


_distributions = cache(metadata.packages_distributions)


@cache
def _run_source(file: Path, source: bytes) -> ModuleType:
    module = ModuleType(f"{file.stem}_{_hash(source)}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # Dataclasses and pickles look their module up.
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    exec(compile(source, file, "exec"), vars(module))
    return module


def _hash(source: bytes) -> str:
    return hashlib.sha256(source).hexdigest()[:16]


def _unknown_cost(shape: Shape, settings: Settings) -> float:
    return 0.0
