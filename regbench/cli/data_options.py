"""The options about datasets, declared once for every command that reads data."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from regbench.cli.options import split
from regbench.data.options import DataOptions

_Command = Callable[..., None]

_FINDING = {
    "data_dir": (Path | None, "DIR", "A read-only mirror of the datasets ($REGBENCH_DATA_DIR)."),
    "offline": (bool, None, "Never download ($REGBENCH_OFFLINE=1)."),
    "catalogue": (Path | None, "FILE", "Your own catalogue of datasets."),
}
_READING = {
    "target": (str | None, "COLUMN", "In your own file: the column to predict."),
    "drop": (list[str] | None, "COLUMNS", "Columns to leave out."),
    "categorical": (list[str] | None, "COLUMNS", "Columns to encode as categories."),
    "missing": (list[str] | None, "TEXT", "Cells that stand for a missing value."),
    "separator": (str | None, "CHAR", "Between columns: a character, tab or space."),
    "decimal": (str | None, "CHAR", "The decimal mark: a point or a comma."),
    "encoding": (str | None, "NAME", "The text encoding, such as cp1252."),
    "sheet": (str | None, "NAME", "A workbook's sheet, by name or number."),
    "header_row": (int | None, "N", "The row that names the columns; 0 if none does."),
}


def finds_data(command: _Command) -> _Command:
    """Replace a command's `data` argument by the options that say where datasets are."""
    return _with_options(command, _FINDING)


def reads_data(command: _Command) -> _Command:
    """Like `finds_data`, with the options that say how a user's file is read."""
    return _with_options(command, _FINDING | _READING)


def _with_options(command: _Command, options: dict[str, Any]) -> _Command:
    @wraps(command)
    def gathered(**given: Any) -> None:
        values = {name: given.pop(name) for name in options}
        data: dict[str, Any] = {
            name: tuple(split(value)) if isinstance(value, list) else value
            for name, value in values.items()
            if value is not None
        }
        command(data=DataOptions(**data), **given)

    own = [each for each in signature(command).parameters.values() if each.name != "data"]
    added = [
        Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            default=False if kind is bool else None,
            annotation=Annotated[
                kind, Option(f"--{name.replace('_', '-')}", metavar=metavar, help=text)
            ],
        )
        for name, (kind, metavar, text) in options.items()
    ]
    vars(gathered)["__signature__"] = signature(command).replace(parameters=own + added)
    gathered.__annotations__ = {each.name: each.annotation for each in own + added}
    return gathered
