"""`regbench report`."""

from pathlib import Path
from typing import Annotated

from regbench.cli.declare import Given, offers
from regbench.cli.output import emit, output_option
from regbench.core.notes import note
from regbench.request.options.commands import ReportOptions

EXAMPLE = "--paper anchor-moe --out anchor-moe.html"

Page = Annotated[Path, output_option("The page to write.", "FILE")]


@offers(ReportOptions)
def report(given: Given, out: Page = Path("report.html")) -> None:
    from regbench.api import report as api

    emit(api.report(**given), out)
    note(f"Wrote {out}.")
