"""`regbench report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from regbench.cli import table_options
from regbench.cli.output import emit
from regbench.cli.view_options import Selection, selects
from regbench.core.notes import note


@selects()
def report(
    selection: Selection,
    out: Annotated[Path, Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    interval: table_options.Interval = "paper",
) -> None:
    """Write one self-contained HTML page of verdicts, tables and plots."""
    from regbench.api.report import report as page

    text = page(**selection, interval=interval)
    emit(text, out)
    note(f"Wrote {out}.")
