"""What an object in memory is made of, in a form that is the same in every process."""

import hashlib
import sys
from collections.abc import Mapping
from functools import cached_property, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from regbench.core.digests import digest

_BOOKKEEPING = frozenset(
    {"__doc__", "__dict__", "__weakref__", "__module__", "__firstlineno__", "__slotnames__"}
    | {"__annotations__", "__dataclass_fields__", "__dataclass_params__", "_abc_impl"}
)


class Identity:
    """Walks an object once. Code that can be imported is known by its name, and other code, as
    from a notebook, by its instructions and by the global values that those use."""

    def __init__(self, value: object) -> None:
        self.modules: set[str] = set()
        """The modules that its importable parts come from."""
        self._definitions: dict[int, Any] = {}
        self._open: list[int] = []
        self._nameless: list[Any] = []
        self._depth = 0
        named = digest(self._describe(value))
        self.shape = digest([named, self._nameless]) if self._nameless else named
        """A hash of the class names, the settings, and the code of any lambdas and closures."""
        self.code = digest([named, list(self._definitions.values())])
        """A hash that also covers the code of whatever is not importable."""

    def _describe(self, value: Any) -> Any:
        if value is None or isinstance(value, bool | int | float | complex | str | bytes):
            return repr(value)
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
            return value.__name__
        if isinstance(value, type | FunctionType):
            return self._definition(value)
        if id(value) in self._open:
            return "itself"
        self._open.append(id(value))
        try:
            return [self._describe(type(value)), self._content(value)]
        finally:
            self._open.pop()

    def _content(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return [[self._describe(key), self._describe(item)] for key, item in value.items()]
        if isinstance(value, list | tuple):
            return [self._describe(item) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(digest(self._describe(item)) for item in value)
        if isinstance(value, CodeType):
            constants = [self._describe(each) for each in value.co_consts]
            return [value.co_code.hex(), value.co_names, value.co_varnames, constants]
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
        return self._describe(_parts(value))

    def _definition(self, value: Any) -> str:
        name = f"{value.__module__}.{value.__qualname__}"
        if is_importable(value) or value.__module__ == "builtins":
            self.modules.add(value.__module__)
        elif id(value) not in self._definitions:
            self._definitions[id(value)] = None  # It may refer to itself.
            parts = _class_parts(value) if isinstance(value, type) else _function_parts(value)
            self._depth += 1
            self._definitions[id(value)] = self._describe(parts)
            self._depth -= 1
            if isinstance(value, FunctionType) and "<" in value.__qualname__ and not self._depth:
                self._nameless.append(self._definitions[id(value)])
        return name


def is_importable(definition: Any) -> bool:
    module = sys.modules.get(definition.__module__)
    if definition.__module__ == "__main__" or getattr(module, "__spec__", None) is None:
        return False
    found: Any = module
    for name in definition.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is definition


def class_members(cls: type) -> dict[str, Any]:
    return {name: value for name, value in vars(cls).items() if name not in _BOOKKEEPING}


def _class_parts(cls: type) -> Any:
    return [cls.__bases__, class_members(cls)]


def _function_parts(function: FunctionType) -> Any:
    code = function.__code__
    used = {
        name: function.__globals__[name] for name in _names(code) if name in function.__globals__
    }
    enclosed = [cell.cell_contents for cell in function.__closure__ or () if _is_filled(cell)]
    return [code, function.__defaults__, function.__kwdefaults__, enclosed, used]


def _names(code: CodeType) -> list[str]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each))
    return [*code.co_names, *inner]


def _is_filled(cell: Any) -> bool:
    try:
        _ = cell.cell_contents
    except ValueError:
        return False
    return True


def _parts(value: Any) -> Any:
    """Return plainer values that together say all there is to say of this one."""
    if isinstance(value, staticmethod | classmethod):
        return value.__func__
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, cached_property):
        return value.func
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if hasattr(value, "get_params"):
        return value.get_params(deep=False)
    if hasattr(value, "dist") and hasattr(value, "kwds"):  # SciPy's hold a shared generator too.
        return [type(value.dist), value.args, value.kwds]
    if hasattr(value, "detach"):  # A tensor's pickle names its address.
        return value.detach().cpu().numpy()
    try:
        reduced = value.__reduce_ex__(4)
    except TypeError:  # What cannot be pickled, such as a descriptor, has only its attributes.
        return getattr(value, "__dict__", None)
    if isinstance(reduced, str):
        return reduced
    return [*reduced[1:3], *(list(items or ()) for items in reduced[3:5])]
