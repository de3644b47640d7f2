"""`regbench status`."""

from regbench.api.options.selection import ResultsOption
from regbench.cli.declare import Given, offers
from regbench.cli.output import show

EXAMPLE = "--results reference"


@offers(ResultsOption)
def status(given: Given) -> None:
    from regbench.api.overview import status_table
    from regbench.cells.lookup import Results

    show(status_table(Results(given.get("results"))))
