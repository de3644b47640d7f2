"""`regbench report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from regbench.cli import options, table_options
from regbench.cli.options import parse_params, split
from regbench.cli.output import emit
from regbench.core.notes import note


def report(
    out: Annotated[Path, Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    paper: options.PaperName = None,
    table: options.Tables = None,
    dataset: options.Datasets = None,
    model: options.Models = None,
    with_model: table_options.With = None,
    label: table_options.Labels = None,
    group: table_options.Groups = None,
    interval: table_options.Interval = "paper",
    param: options.Params = None,
    results: options.ResultsDir = None,
    catalogue: table_options.Catalogue = None,
) -> None:
    """Write one self-contained HTML page of verdicts, tables and plots."""
    from regbench.api.report import report as page

    text = page(
        split(dataset),
        split(model),
        paper=paper,
        table=split(table),
        with_model=split(with_model),
        label=label,
        group=group,
        interval=interval,
        params=parse_params(param),
        results=results,
        catalogue=catalogue,
    )
    emit(text, out)
    note(f"Wrote {out}.")
