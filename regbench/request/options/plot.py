"""The options of `plot`."""

from dataclasses import dataclass
from typing import Literal

from regbench.core.flags import Options, option
from regbench.request.options.cells import Place, ViewOptions
from regbench.request.options.commands import OUTPUT

Kind = Literal["calibration", "cost", "ranks", "agreement", "residuals"]


@dataclass(frozen=True)
class _Kind(Options):
    kind: Kind


@dataclass(frozen=True, kw_only=True)
class PlotOptions(ViewOptions, _Kind):
    subject = OUTPUT

    width: str | float | None = option(
        None,
        "3.25 inches, 6.75, or so many. By default a column if the figure is small.",
        "column|page|INCHES",
    )
    raw_labels: bool = option(False, "Set what a label has between $ signs as mathematics.")
    out: Place = None
    """A .pdf, .svg or .png file. Without one, nothing is written."""
