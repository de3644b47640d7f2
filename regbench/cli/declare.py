"""Gives a command the options that a class of `request.options` declares."""

from collections.abc import Callable, Collection
from dataclasses import MISSING, Field, fields
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from regbench.core.flags import Flag, Options
from regbench.data.options import FINDING, READING

Given = dict[str, Any]
"""Arguments for the function of the same name in `api`."""

_Command = Callable[..., None]

_LAST = (READING, FINDING, Flag.heading)


def offers(options: type[Options], without: Collection[str] = ()) -> Callable[[_Command], _Command]:
    """Replace a command's first argument by the fields of `options` that have a `Flag`."""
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
        every = [_parameter(each) for each in declared]
        every += [each.replace(kind=Parameter.KEYWORD_ONLY) for each in own]
        vars(gathered)["__signature__"] = signature(command).replace(parameters=every)
        gathered.__annotations__ = {each.name: each.annotation for each in every}
        return gathered

    return decorate


class GroupedHelp(TyperCommand):
    """Lists the options under their headings."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                heading = getattr(parameter, "rich_help_panel", None) or Flag.heading
                if parameter.param_type_name == "argument":
                    heading = "Arguments"
                sections.setdefault(heading, []).append(record)
        first = [heading for heading in sections if heading not in _LAST]
        for heading in (*first, *filter(sections.__contains__, _LAST)):
            with formatter.section(heading):
                formatter.write_dl(sections[heading], col_max=26)


def _parameter(field: Field[Any]) -> Parameter:
    flag: Flag = field.metadata["flag"]
    name = (flag.name or field.name).replace("_", "-")
    kind, default = flag.kind, field.default
    if default is None or default == ():
        kind, default = kind | None, None
    declaration = f"--{name}/--no-{name}" if default is True else f"--{name}"
    option = Option(
        declaration,
        metavar=flag.metavar,
        help=flag.help,
        min=flag.least,
        rich_help_panel=flag.heading,
    )
    return Parameter(
        field.name,
        Parameter.KEYWORD_ONLY,
        default=Parameter.empty if default is MISSING else default,
        annotation=Annotated[kind, option],
    )
