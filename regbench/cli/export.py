"""`regbench export`."""

from typing import Annotated, Literal

from typer import Option

from regbench.cli import options
from regbench.cli.options import split
from regbench.cli.output import emit


def export(
    format: Annotated[Literal["csv", "json"], Option("--format")] = "csv",
    dataset: options.Datasets = None,
    model: options.Models = None,
    results: options.ResultsDir = None,
    out: options.Out = None,
) -> None:
    """Write stored scores: one row per fold and output, at full precision."""
    from regbench.api.export import COLUMNS, stored_records
    from regbench.report.records import to_csv, to_json

    records = stored_records(split(dataset), split(model), results)
    emit(to_csv(records, COLUMNS) if format == "csv" else to_json(records), out)
