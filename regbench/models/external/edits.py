"""Refuses a model with changes in memory that the workers, which build it anew, would not see."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import FunctionType, ModuleType
from typing import Any

from regbench.core.errors import UsageError
from regbench.models.external.identity import Identity, class_members
from regbench.models.external.importer import Importer


def refuse_edited_modules(importer: Importer) -> None:
    """Compare each of the model's local modules with what importing its file gives now."""
    held = {name: sys.modules[name] for name in importer.files if name in sys.modules}
    # Another loader, such as pytest's, may have rewritten the code.
    names = [n for n, module in held.items() if type(module.__loader__) is SourceFileLoader]
    in_memory = {place: each for name in names for place, each in _members(held[name])}
    fresh = _imported_anew(importer, names, held)
    changed = [place for place in fresh if in_memory.get(place) != fresh[place]]
    # A class can also gain a member that hides one of its base's.
    changed += [place for place in in_memory if place not in fresh and place[:2] in fresh]
    if not changed:
        return
    again = _imported_anew(importer, names, held)  # A clock or a random number always differs.
    for place in changed:
        if fresh.get(place) == again.get(place):
            raise UsageError(
                f"{'.'.join(place)} is not what {importer.files[place[0]].path.name} makes it, and "
                "each fold imports that file anew. Make the change in the file, in a setting or "
                "in a subclass, and reload the module."
            )


def refuse_lost_attributes(model: Any, kept: tuple[str, ...] = ()) -> None:
    """Find an attribute that was set after construction, which scikit-learn's `clone` drops."""
    if isinstance(model, type) or not hasattr(model, "get_params"):
        return
    for part in (model, *model.get_params(deep=True).values()):
        if isinstance(part, type) or not hasattr(part, "get_params"):
            continue
        for name in _lost_attributes(part):
            if not (part is model and name in kept):
                raise UsageError(
                    f"{type(part).__name__}.{name} was set after construction, and each fit "
                    "builds the model anew from its settings. Make it an argument of `__init__`, "
                    "or pass a fresh instance."
                )


def _lost_attributes(estimator: Any) -> Iterator[str]:
    from sklearn.base import clone

    settings = estimator.get_params(deep=False)
    public = {n: v for n, v in vars(estimator).items() if n.strip("_") == n and n not in settings}
    if not public:
        return
    rebuilt = clone(estimator)
    is_fitted = any(name.endswith("_") and not hasattr(rebuilt, name) for name in vars(estimator))
    for name, value in public.items():
        if type(value) not in (bool, int, float, str, tuple, list, dict, FunctionType):
            continue
        # What a fit has left on the instance is meant to be dropped.
        if is_fitted and not hasattr(type(estimator), name):
            continue
        if _summary(value) != _summary(getattr(rebuilt, name, None)):
            yield name


def _imported_anew(
    importer: Importer, names: list[str], held: Mapping[str, ModuleType]
) -> dict[tuple[str, ...], str | None]:
    fresh = Importer(importer.folder)
    fresh.files = dict(importer.files)
    for name in held:
        del sys.modules[name]
    try:
        with suppress(Exception), fresh.active():  # The plan reports a file that cannot load.
            return {place: each for name in names for place, each in _members(import_module(name))}
        return {}
    finally:
        for name in fresh.files:
            sys.modules.pop(name, None)
        sys.modules.update(held)


def _members(module: ModuleType) -> Iterator[tuple[tuple[str, ...], str | None]]:
    """Yield a summary of each global, and of each member of the classes that it defines."""
    for name, value in list(vars(module).items()):
        if name.startswith("__") or isinstance(value, ModuleType):
            continue
        yield (module.__name__, name), _summary(value)
        if isinstance(value, type) and value.__module__ == module.__name__:
            for member, content in class_members(value).items():
                yield (module.__name__, name, member), _summary(content)


def _summary(value: Any) -> str | None:
    function = value.__func__ if isinstance(value, staticmethod | classmethod) else value
    if isinstance(function, FunctionType):
        value = [function.__code__, function.__defaults__, function.__kwdefaults__]
    try:
        return Identity(value).shape
    except Exception:  # Any object may be a global, and some cannot be taken apart.
        return None
