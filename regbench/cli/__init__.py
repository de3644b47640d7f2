"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import io
import signal
import sys
from typing import Annotated

import typer

import regbench
from regbench.cli.commands import COMMANDS, LazyCommands
from regbench.core.errors import ModelError, UsageError
from regbench.core.notes import note
from regbench.core.startup import collect_less_often

app = typer.Typer(
    cls=LazyCommands,
    help="Rerun the tables of regression papers, and see whether the numbers come back.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for _name, _summary in COMMANDS.items():
    app.command(_name, short_help=_summary)(lambda: None)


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
    """Run a command. Exit with 1 if a fold or the gate fails, 2 on bad input, 130 on Ctrl-C."""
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
