"""Gives a command the options that a class of `api.options` declares."""

from collections.abc import Callable, Collection
from dataclasses import MISSING, Field, fields
from functools import wraps
from inspect import Parameter, get_annotations, signature
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from regbench.core.flags import Flag, Options
from regbench.data.options import FindingOptions, ReadingOptions

Given = dict[str, Any]
"""Arguments for the function of the same name in `api`."""

_Command = Callable[..., None]

_LAST = (ReadingOptions.subject, FindingOptions.subject, Options.subject)


def offers(options: type[Options], without: Collection[str] = ()) -> Callable[[_Command], _Command]:
    """Replaces a command's first argument by those fields that have a `Flag`."""
    declared = [x for x in fields(options) if "flag" in x.metadata and x.name not in without]

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def gathered(**arguments: Any) -> None:
            given = {}
            for each in declared:
                value, parse = arguments.pop(each.name), each.metadata["flag"].parse
                if value is not None:
                    given[each.name] = parse(value) if parse else value
            command(given, **arguments)

        _, *own = signature(command).parameters.values()
        every = [_parameter(each, _subject(options, each.name)) for each in declared]
        every += [each.replace(kind=Parameter.KEYWORD_ONLY) for each in own]
        vars(gathered)["__signature__"] = signature(command).replace(parameters=every)
        gathered.__annotations__ = {each.name: each.annotation for each in every}
        return gathered

    return decorate


class GroupedHelp(TyperCommand):
    """Lists the options under their subjects."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                subject = getattr(parameter, "rich_help_panel", None) or Options.subject
                if parameter.param_type_name == "argument":
                    subject = "Arguments"
                sections.setdefault(subject, []).append(record)
        first = [subject for subject in sections if subject not in _LAST]
        for subject in (*first, *filter(sections.__contains__, _LAST)):
            with formatter.section(subject):
                formatter.write_dl(sections[subject], col_max=26)


def _subject(options: type[Options], name: str) -> str:
    owner: Any = next(each for each in options.__mro__ if name in get_annotations(each))
    return str(owner.subject)


def _parameter(field: Field[Any], subject: str) -> Parameter:
    flag: Flag = field.metadata["flag"]
    name = (flag.name or field.name).replace("_", "-")
    kind, default = flag.kind, field.default
    if default is None or default == ():
        kind, default = kind | None, None
    declaration = f"--{name}/--no-{name}" if default is True else f"--{name}"
    option = Option(
        declaration, metavar=flag.metavar, help=flag.help, min=flag.least, rich_help_panel=subject
    )
    return Parameter(
        field.name,
        Parameter.KEYWORD_ONLY,
        default=Parameter.empty if default is MISSING else default,
        annotation=Annotated[kind, option],
    )
