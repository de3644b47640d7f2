"""`regbench splits`."""

from pathlib import Path
from typing import Annotated

from regbench.cli.declare import Given, offers
from regbench.cli.output import output_option, show
from regbench.request.options.exchange import SplitsOptions

EXAMPLE = "--dataset diabetes --protocol nested-cv --out splits"


@offers(SplitsOptions)
def splits(
    given: Given, out: Annotated[Path, output_option("The folder for the files.", "DIR")]
) -> None:
    from regbench.api import splits as api
    from regbench.report.table import Table

    rows, notes = [], []
    for name, each in api.splits(**given, out=out).items():
        counts = f"{len(each.table):,}", str(each.folds["fold"].nunique())
        parts = "train and validation" if each.refits else "train"
        rows.append((name, each.table.columns[-1], each.protocol, *counts, parts))
        if categories := ", ".join(each.table.select_dtypes("category").columns):
            notes.append(f"The categories of {name} are {categories}.")
    notes += [
        "Rows and folds count from 0, and the target is each table's last column.",
        "Choose settings on the validation rows, and forecast the test rows. Then give "
        "`regbench import` the forecasts, with the same options.",
    ]
    header = ("Dataset", "Target", "Protocol", "Rows", "Folds", "Final fit on")
    show(Table.plain(f"NAME.csv and NAME.splits.csv are in {out}", header, rows, notes))
