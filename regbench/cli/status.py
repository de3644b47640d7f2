"""`regbench status`."""

from regbench.cli import options
from regbench.cli.output import show


def status(results: options.ResultsDir = None) -> None:
    """Show which cells are done, partial, failed, stale or damaged."""
    from regbench.api.overview import status_table
    from regbench.cells.lookup import Results

    show(status_table(Results(results)))
