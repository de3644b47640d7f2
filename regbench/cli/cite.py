"""`regbench cite`."""

from typing import Annotated

from regbench.cli.declare import Given, offers
from regbench.cli.output import Out, chosen_format, emit, output_option
from regbench.request.options.commands import CiteOptions, Prose

EXAMPLE = "--paper uci --with my_model.py:Neighbours --methods --out methods.tex"

ProseFormat = Annotated[
    Prose | None,
    output_option(
        "The format of --methods. By default it follows the suffix of --out, or is text."
    ),
]


@offers(CiteOptions, without=("group",))
def cite(given: Given, format: ProseFormat = None, out: Out = None) -> None:
    from regbench.api import cite as api

    if given["methods"]:
        format = chosen_format(format, out, ("text", "latex"))
    emit(api.cite(**given, format=format), out)
