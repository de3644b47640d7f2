"""The commands. Only the one that is typed has its options declared, so start-up is quick."""

from importlib import import_module
from keyword import iskeyword
from typing import Any

import typer
from typer.core import TyperGroup

COMMANDS = {
    "run": "Fit and score models on datasets, or run everything that a paper's tables need.",
    "splits": "Write datasets and their folds, for a model that is trained elsewhere.",
    "import": "Score forecasts that were made elsewhere, and store them under a name.",
    "table": "Print a table of stored scores, or a paper's tables beside their reruns.",
    "check": "Check stored results against a paper or earlier results, and exit 1 if they differ.",
    "compare": "Test the first model against the others on shared folds, and rank them all.",
    "leaderboard": "Rank the models over the selected datasets, best first.",
    "export": "Write stored scores or predictions, at full precision.",
    "plot": "Draw one figure for a manuscript.",
    "report": "Write one self-contained HTML page of findings, tables and plots.",
    "cite": "Write BibTeX for the selection, or the paragraph that describes its methods.",
    "study": "Rerun one of a paper's figures or side experiments.",
    "explain": "Fit a clusterwise model, and print its clusters and their linear rules.",
    "list": "List the datasets, models, papers or studies.",
    "fetch": "Download datasets ahead of time; all of them unless some are named.",
    "status": "Show which results are done, partial, failed, stale or damaged.",
}
"""The commands, with their summaries. Each has a module of its name in this package, with the
function and an `EXAMPLE`. A name that Python has taken ends in an underscore there.
"""


class LazyCommands(TyperGroup):
    """Holds stand-ins that have only a summary, and builds the real command when it is named."""

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, _, rest = super().resolve_command(ctx, args)
        return name, name and _build(name), rest


def _build(name: str) -> Any:
    from regbench.cli.declare import GroupedHelp

    module = import_module(f"regbench.cli.{name}{'_' if iskeyword(name) else ''}")
    function = getattr(module, f"{name}_", None) or getattr(module, name)
    example = f"\b\nExample:\n  regbench {name} {module.EXAMPLE}"  # \b keeps the lines apart.
    alone = typer.Typer(add_completion=False, rich_markup_mode=None)
    alone.command(name, cls=GroupedHelp, help=COMMANDS[name], epilog=example)(function)
    return typer.main.get_command(alone)
