"""`regbench study`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from regbench.cli.declare import Given, offers
from regbench.cli.output import emit, in_colour, output_option
from regbench.request.options.commands import StudyOptions

EXAMPLE = "toy --budget smoke"

Folder = Annotated[Path, output_option("Where figures and tables go.", "DIR")]


@offers(StudyOptions)
def study(
    given: Given,
    name: Annotated[str, Argument(help="See `regbench list studies`.")],
    out: Folder = Path("figures"),
) -> None:
    from regbench.api import study as api
    from regbench.report.render.formats import render

    emit(render(api.study(name, out=out, **given).all_tables, colour=in_colour()))
