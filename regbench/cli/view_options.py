"""The options that say which stored results to read, declared once for every command that does."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from regbench.cli import options
from regbench.cli.options import parse_params, split

Selection = dict[str, Any]
"""Arguments for `api.view.View`."""

_Command = Callable[..., None]


def _repeated(flag: str, metavar: str, text: str) -> Any:
    return Annotated[list[str] | None, Option(flag, metavar=metavar, help=text)]


_OPTIONS = {
    "paper": options.PaperName,
    "table": options.Tables,
    "dataset": options.Datasets,
    "model": options.Models,
    "with_model": _repeated("--with", "MODEL", "Add a row to the paper's. Repeats."),
    "label": _repeated("--label", "TEXT", "Names your models' rows, in order."),
    "group": _repeated("--group", "TEXT", "The group of all your rows, or of each in order."),
    "metric": _repeated("--metric", "NAME", "The score to read: rmse, nll, nll_z or crps."),
    "params": options.Params,
    "protocol": options.ProtocolName,
    "budget": options.BudgetName,
    "seed": options.Seed,
    "results": options.ResultsDir,
    "target": Annotated[str | None, Option(metavar="COLUMN", help="What your file was run with.")],
    "catalogue": Annotated[
        Path | None, Option(metavar="FILE", help="Your own, to name in the commands offered.")
    ],
}
_DEFAULTS = {"budget": "lean", "seed": 0}
_PARSERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(["table", "dataset", "model", "with_model", "metric"], split),
    "params": parse_params,
}


def selects(*, without: tuple[str, ...] = ()) -> Callable[[_Command], _Command]:
    """Replace a command's `selection` argument by these options."""
    shared = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=_DEFAULTS.get(name), annotation=option)
        for name, option in _OPTIONS.items()
        if name not in without
    ]

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def gathered(**given: Any) -> None:
            selection = {each.name: given.pop(each.name) for each in shared}
            parsed = {n: parse(selection[n]) for n, parse in _PARSERS.items() if n in selection}
            command(selection | parsed, **given)

        _, *own = signature(command).parameters.values()
        every = [*shared, *(each.replace(kind=Parameter.KEYWORD_ONLY) for each in own)]
        vars(gathered)["__signature__"] = signature(command).replace(parameters=every)
        gathered.__annotations__ = {each.name: each.annotation for each in every}
        return gathered

    return decorate
