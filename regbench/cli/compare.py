"""`regbench compare`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from regbench.cli import options, table_options
from regbench.cli.output import emit
from regbench.cli.view_options import Selection, selects


@selects(without=("with_model", "group"))
def compare(
    selection: Selection,
    all_pairs: Annotated[
        bool, Option("--all-pairs", help="Test every pair, not only the first model's.")
    ] = False,
    diagram: Annotated[
        Path | None,
        Option(metavar="FILE", help="Draw the critical-difference diagram: .pdf, .png or .svg."),
    ] = None,
    format: table_options.Format = None,
    standalone: table_options.Standalone = False,
    out: options.Out = None,
) -> None:
    """Test the first model against the others on shared folds, and rank them over datasets."""
    from regbench.api.compare import compare as test

    text = test(
        **selection,
        all_pairs=all_pairs,
        diagram=diagram,
        format=table_options.chosen_format(format, out, standalone),
        standalone=standalone,
        colour=table_options.in_colour(out),
    )
    emit(text, out)
