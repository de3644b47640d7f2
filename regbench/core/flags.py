"""Declares each option once, as a dataclass field that Python and the command line both read."""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar, get_args, get_origin

from regbench.core.errors import unknown
from regbench.core.notes import silenced

_P = ParamSpec("_P")
_Options = TypeVar("_Options")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Flag:
    """How the command line offers an option."""

    help: str
    metavar: str | None = None
    kind: Any = str
    """The type or `Literal` that the typed text becomes. A `list[str]` flag can be repeated."""
    name: str | None = None
    """The flag's name, if it differs from the field's."""
    parse: Callable[[Any], Any] | None = None
    least: int | None = None
    heading: str = "Options"
    """The heading under which `--help` lists the flag."""


def option(default: Any, help: str, metavar: str | None = None, **flag: Any) -> Any:
    """Declare a field that is also a flag. A default of `...` makes it required."""
    default = MISSING if default is ... else default
    if isinstance(default, bool):
        flag.setdefault("kind", bool)
    return field(default=default, metadata={"flag": Flag(help, metavar, **flag)})


@dataclass(frozen=True, kw_only=True)
class Options:
    """The base of the option classes. It replaces None by the default, and checks choices."""

    def __post_init__(self) -> None:
        for each in fields(self):
            value, flag = getattr(self, each.name), each.metadata.get("flag")
            if value is None and each.default is not MISSING:
                object.__setattr__(self, each.name, each.default)
            elif flag and get_origin(flag.kind) not in (None, list):
                choices = get_args(flag.kind)
                if value not in choices:
                    raise unknown(each.name, str(value), choices)


def takes(
    options: Callable[_P, _Options],
) -> Callable[[Callable[[_Options], _Result]], Callable[_P, _Result]]:
    """Make a function of one `Options` object take that class's fields as its arguments."""
    declared = signature(options)

    def decorate(function: Callable[[_Options], _Result]) -> Callable[_P, _Result]:
        @wraps(function)
        def call(*args: _P.args, **kwargs: _P.kwargs) -> _Result:
            if undeclared := list(kwargs.keys() - declared.parameters.keys()):
                raise unknown("argument", undeclared[0], declared.parameters)
            given = options(*args, **kwargs)
            with silenced(getattr(given, "quiet", False)):
                return function(given)

        returned = signature(function).return_annotation
        vars(call)["__signature__"] = declared.replace(return_annotation=returned)
        call.__annotations__ = {name: each.annotation for name, each in declared.parameters.items()}
        call.__annotations__["return"] = returned
        return call

    return decorate
