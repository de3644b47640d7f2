"""`regbench import`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from regbench.cli.declare import Given, offers
from regbench.cli.output import show
from regbench.request.options.exchange import ImportOptions

EXAMPLE = "forecasts.csv --as my-gam --protocol nested-cv"

_HELP = (
    "A table with the columns dataset, fold, row and prediction. For a distribution, add std, or "
    "q0.05, q0.5, ..., or sample_1, sample_2, ..."
)


@offers(ImportOptions)
def import_(given: Given, file: Annotated[Path, Argument(metavar="FILE", help=_HELP)]) -> None:
    from regbench.api.import_forecasts import carry_out
    from regbench.report.tables.overview import outcome_table
    from regbench.results.lookup import Lookup

    options = ImportOptions(file, **given)
    lookups = [Lookup.of(each.cell, each, each.origin) for each in carry_out(options)]
    show(outcome_table(lookups, options.folds))
