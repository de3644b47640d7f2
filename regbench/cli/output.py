"""Writes a command's output to standard output, or to the file that `--out` names."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from regbench.core.choices import Format
from regbench.core.errors import UsageError
from regbench.core.files import write_file
from regbench.request.options.shared import OUTPUT

if TYPE_CHECKING:
    from regbench.report.table import Table

_BY_SUFFIX = {
    ".md": "markdown",
    ".tex": "latex",
    ".csv": "csv",
    ".json": "json",
    ".parquet": "parquet",
}


def output_option(help: str, metavar: str | None = None) -> Any:
    return Option(metavar=metavar, help=help, rich_help_panel=OUTPUT)


Out = Annotated[
    Path | None, output_option("Write to this file instead of standard output.", "FILE")
]
FormatName = Annotated[
    Format | None,
    output_option("The output format. By default it follows the suffix of --out, or is terminal."),
]


def chosen_format(format: str | None, out: Path | None, choices: tuple[str, ...]) -> Any:
    """Return the named format, else the one that the file's suffix implies, else the first."""
    implied = _BY_SUFFIX.get(out.suffix.lower()) if out else None
    return format or (implied if implied in choices else choices[0])


def text_options(given: dict[str, Any], format: Format | None, out: Path | None) -> dict[str, Any]:
    """Return `given`, with the arguments added that say how tables are written."""
    if given.get("standalone"):
        if format not in (None, "latex"):
            raise UsageError("--standalone makes a LaTeX document; leave --format out.")
        format = "latex"
    choices = ("terminal", "markdown", "latex", "csv", "json")
    return {**given, "format": chosen_format(format, out, choices), "colour": in_colour(out)}


def in_colour(out: Path | None = None) -> bool:
    return out is None and sys.stdout.isatty()


def emit(text: str, out: Path | None = None) -> None:
    if out:
        write_file(out, text.encode(errors="backslashreplace"))
        return
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Or Python tries again on its way out.
        if not isinstance(error, BrokenPipeError):  # `head` has had enough, which is no fault.
            raise UsageError(
                f"Cannot write to standard output: {error.strerror}. Send it elsewhere."
            ) from error


def show(table: "Table") -> None:
    from regbench.report.render.terminal import to_terminal

    emit(to_terminal(table, in_colour()))
