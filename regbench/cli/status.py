"""`regbench status`."""

from regbench.cli.declare import Given, offers
from regbench.cli.output import show
from regbench.request.options.cells import ResultsOption

EXAMPLE = "--results reference"


@offers(ResultsOption)
def status(given: Given) -> None:
    from regbench.report.tables.overview import status_table
    from regbench.results.lookup import Results

    show(status_table(Results(given.get("results"))))
