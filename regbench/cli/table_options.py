"""The options that say how tables are written."""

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
Interval = Annotated[
    Literal["paper", "corrected"],
    Option("--interval", help="The paper's own spread, or Nadeau and Bengio's interval."),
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
