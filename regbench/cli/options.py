"""Options that several commands share, and how their text is read."""

import ast
import csv
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from regbench.core.choices import FOLDS, Budget, Protocol
from regbench.core.errors import UsageError

Datasets = Annotated[
    list[str] | None,
    Option(
        "--dataset", metavar="NAME", help="A dataset or your own file. Repeats, or takes commas."
    ),
]
Models = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="NAME",
        help="A model, a paper's row or FILE.py:Class. Repeats, or takes commas.",
    ),
]
PaperName = Annotated[
    str | None, Option("--paper", metavar="NAME", help="A paper's name, or your own YAML file.")
]
Tables = Annotated[
    list[str] | None, Option("--table", metavar="ID", help="One of the paper's tables, or all.")
]
Params = Annotated[
    list[str] | None, Option("--param", metavar="NAME=VALUE", help="Pin a setting. Repeats.")
]
ProtocolName = Annotated[Protocol | None, Option("--protocol", help="How rows are split.")]
BudgetName = Annotated[Budget, Option("--budget", help="How much tuning a model gets.")]
Folds = Annotated[
    int, Option("--folds", min=1, max=FOLDS, metavar="N", help="Only the first N folds.")
]
Seed = Annotated[
    int, Option("--seed", min=0, metavar="N", help="Seeds the models; the folds are fixed.")
]
Jobs = Annotated[
    int | None,
    Option("--jobs", min=1, metavar="N", help="Worker processes; by default one per core."),
]
ResultsDir = Annotated[
    Path | None,
    Option("--results", metavar="DIR", help="By default $REGBENCH_RESULTS, else results/local."),
]
Out = Annotated[
    Path | None, Option("--out", metavar="FILE", help="Write here, not to standard output.")
]


def split(values: Iterable[str] | None) -> list[str]:
    """The names in a repeated option. Double quotes protect a comma, as a file's existence does."""
    names = []
    for value in values or ():
        whole = "," not in value or _is_file(value) or _is_file(value.rpartition(":")[0])
        names += [value] if whole else next(csv.reader([value], skipinitialspace=True))
    return list(dict.fromkeys(name for name in names if name))


def parse_params(pairs: Iterable[str] | None) -> dict[str, Any]:
    params = {}
    for pair in pairs or ():
        name, equals, text = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise UsageError(f"--param takes name=value, not {pair!r}.")
        if name in params:
            raise UsageError(f"--param {name} is given twice. Run once for each value.")
        params[name] = _value(text)
    return params


def _is_file(text: str) -> bool:
    with suppress(OSError):  # A long list of names is too long for a path.
        return Path(text).is_file()
    return False


def _value(text: str) -> Any:
    """JSON or a Python literal, else the text itself."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError):
            return parse(text)
    return text
