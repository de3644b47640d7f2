"""`regbench status`."""

from dataclasses import fields

from regbench.cli.declare import Given, offers
from regbench.cli.output import show
from regbench.request.options.cells import Filters

EXAMPLE = "--results reference"


@offers(Filters, without={each.name for each in fields(Filters)} - {"results"})
def status(given: Given) -> None:
    from regbench.report.tables.overview import status_table
    from regbench.results.lookup import Results

    show(status_table(Results(given.get("results"))))
