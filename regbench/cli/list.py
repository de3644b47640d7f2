"""`regbench list`."""

import shutil
import textwrap
from typing import Annotated, Literal

from typer import Argument, Option

from regbench.cli.declare import Given, offers
from regbench.cli.output import emit, show
from regbench.data.options import DataOptions, FindingOptions

EXAMPLE = "models --dataset bike"


@offers(FindingOptions)
def list_(
    given: Given,
    kind: Annotated[Literal["datasets", "models", "papers", "studies"], Argument()],
    dataset: Annotated[
        str, Option(metavar="NAME", help="Show the models' tuning grids for this dataset.")
    ] = "concrete",
) -> None:
    from regbench.api import listings
    from regbench.data.sources import find_source

    data = DataOptions(**given)
    if kind == "datasets":
        show(listings.datasets_table(data))
    elif kind == "papers":
        show(listings.papers_table())
    elif kind == "studies":
        show(listings.studies_table())
    else:
        width = shutil.get_terminal_size().columns
        for spec, lines in listings.model_lines(find_source(dataset, data)):
            emit(f"{spec.name}: {spec.summary}\n")
            for name, text in lines.items():
                first = f"  {name:<10}"
                emit(
                    textwrap.fill(text, width, initial_indent=first, subsequent_indent=" " * 12)
                    + "\n"
                )
            emit("\n")
