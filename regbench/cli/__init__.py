"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import io
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

import regbench
from regbench.cli.declare import GroupedHelp
from regbench.core.errors import ModelError, UsageError
from regbench.core.notes import note
from regbench.core.startup import collect_less_often

COMMANDS = (
    *("run", "table", "check", "compare", "export", "plot", "report"),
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
    _command = getattr(_module, _name.replace("list", "list_"))
    _example = f"\b\nExample:\n  regbench {_name} {_module.EXAMPLE}"  # \b keeps the lines apart.
    app.command(_name, cls=GroupedHelp, short_help=_command.__doc__, epilog=_example)(_command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"regbench {regbench.__version__}")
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
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="regbench")
    except (UsageError, ModelError) as error:
        note(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        note(f"Error: {error}")
        sys.exit(2)
    except MemoryError:
        note("Error: Out of memory. Use fewer rows or columns, or a machine with more.")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
