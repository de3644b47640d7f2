"""`regbench export`."""

from typing import Annotated, Literal, get_args

from regbench.cli.declare import Given, offers
from regbench.cli.output import Out, chosen_format, emit, output_option
from regbench.core.errors import UsageError
from regbench.core.files import write_file
from regbench.request.options.commands import ExportOptions

EXAMPLE = "--dataset diabetes --predictions --out rows.parquet"

_Format = Literal["csv", "json", "parquet"]


@offers(ExportOptions)
def export(
    given: Given,
    format: Annotated[
        _Format | None,
        output_option("The output format. By default it follows the suffix of --out, or is csv."),
    ] = None,
    out: Out = None,
) -> None:
    from regbench.api import export as api
    from regbench.report.render import records

    options, format = ExportOptions(**given), chosen_format(format, out, get_args(_Format))
    if format == "parquet":
        if out is None:
            raise UsageError("Parquet cannot be printed. Name a file for it with --out.")
        write_file(out, records.to_parquet(api.export(**given)))
    elif options.predictions:
        frame = api.export(**given)
        emit(
            records.frame_to_csv(frame)
            if format == "csv"
            else records.to_json(frame.to_dict("records")),
            out,
        )
    else:
        scores = api.stored_records(options)
        emit(
            records.to_csv(scores, api.columns()) if format == "csv" else records.to_json(scores),
            out,
        )
