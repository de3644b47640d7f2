"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from regbench.core.errors import ModelError, UsageError
from regbench.core.notes import note
from regbench.core.startup import collect_less_often

COMMANDS = (
    *("run", "table", "check", "compare", "export", "report"),
    *("study", "explain", "list", "fetch", "status"),
)

app = typer.Typer(
    help="Rerun the tables of regression papers, and see whether the numbers come back.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for _name in COMMANDS:
    _module = import_module(f"{__name__}.{_name}")
    app.command(_name)(getattr(_module, _name.replace("list", "list_")))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"regbench {version('regbench')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Exit 0: all well. 1: a fold or the gate failed. 2: bad usage or input. 130: interrupted."""
    collect_less_often()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="regbench")
    except (UsageError, ModelError) as error:
        note(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
