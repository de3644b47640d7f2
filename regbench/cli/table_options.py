"""Options that `table`, `check`, `compare` and `report` share."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from regbench.core.errors import UsageError

FormatName = Literal["terminal", "markdown", "latex", "csv", "json"]

Format = Annotated[
    FormatName | None, Option("--format", help="By default from --out's suffix, else terminal.")
]
Standalone = Annotated[bool, Option("--standalone", help="A whole LaTeX document.")]
Metrics = Annotated[
    list[str] | None, Option("--metric", metavar="rmse|nll|nll_z|crps", help="The score to read.")
]
Interval = Annotated[
    Literal["paper", "corrected"],
    Option("--interval", help="The paper's own spread, or Nadeau and Bengio's interval."),
]
With = Annotated[
    list[str] | None, Option("--with", metavar="MODEL", help="Add a row to the paper's. Repeats.")
]
Labels = Annotated[
    list[str] | None, Option("--label", metavar="TEXT", help="Names your models' rows, in order.")
]
Groups = Annotated[
    list[str] | None,
    Option("--group", metavar="TEXT", help="The group of all your rows, or of each in order."),
]
Target = Annotated[
    str | None, Option("--target", metavar="COLUMN", help="What your own file was run with.")
]
Catalogue = Annotated[
    Path | None, Option("--catalogue", metavar="FILE", help="Yours, for the commands offered.")
]

_BY_SUFFIX: dict[str, FormatName] = {
    ".md": "markdown",
    ".tex": "latex",
    ".csv": "csv",
    ".json": "json",
}


def chosen_format(format: FormatName | None, out: Path | None, standalone: bool) -> FormatName:
    if standalone and format not in (None, "latex"):
        raise UsageError("--standalone makes a LaTeX document; leave --format out.")
    if standalone:
        return "latex"
    return format or _BY_SUFFIX.get(out.suffix.lower() if out else "", "terminal")


def in_colour(out: Path | None) -> bool:
    return out is None and sys.stdout.isatty()
