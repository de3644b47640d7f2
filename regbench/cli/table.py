"""`regbench table`."""

from typing import Annotated

from typer import Option

from regbench.cli import options, table_options
from regbench.cli.output import emit
from regbench.cli.view_options import Selection, selects


@selects()
def table(
    selection: Selection,
    interval: table_options.Interval = "paper",
    published: Annotated[
        bool, Option(help="Show the paper's figures and the verdicts, or only the reruns.")
    ] = True,
    format: table_options.Format = None,
    standalone: table_options.Standalone = False,
    out: options.Out = None,
) -> None:
    """Print a paper's tables beside their reruns, or any models on any datasets."""
    from regbench.api.table import table as tabulate

    text = tabulate(
        **selection,
        interval=interval,
        published=published,
        format=table_options.chosen_format(format, out, standalone),
        standalone=standalone,
        colour=table_options.in_colour(out),
    )
    emit(text, out)
