"""`regbench plot`."""

from pathlib import Path
from typing import Annotated, cast

from typer import Argument

from regbench.cli.declare import Given, offers
from regbench.cli.output import output_option
from regbench.core.notes import note
from regbench.request.options.commands import PlotKind, PlotOptions

EXAMPLE = "cost --dataset bike,concrete --model cgclr,rf,cart --out cost.pdf"

KindName = Annotated[str, Argument(help="calibration, cost, ranks, agreement, residuals or curve.")]
File = Annotated[Path, output_option("The figure to write: .pdf, .svg or .png.", "FILE")]


@offers(PlotOptions)
def plot(given: Given, kind: KindName, out: File) -> None:
    from regbench.api import plot as api

    api.plot(cast(PlotKind, kind), out=out, **given)
    note(f"Wrote {out}.")
