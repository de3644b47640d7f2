"""`regbench check`."""

from pathlib import Path
from typing import Annotated, Literal, get_args

from typer import Exit

from regbench.cli.declare import Given, offers
from regbench.cli.output import Out, chosen_format, emit, output_option
from regbench.request.options.commands import CheckOptions

EXAMPLE = "--against baseline --junit gate.xml"

_Format = Literal["terminal", "markdown", "csv", "json"]


@offers(CheckOptions, without=("with_model", "label", "group"))
def check(
    given: Given,
    format: Annotated[
        _Format | None,
        output_option(
            "The output format. By default it follows the suffix of --out, or is terminal."
        ),
    ] = None,
    junit: Annotated[Path | None, output_option("Also write JUnit XML.", "FILE")] = None,
    out: Out = None,
) -> None:
    from regbench.api import check as api

    gate = api.check(**given)
    emit(gate.render(chosen_format(format, out, get_args(_Format))), out)
    if junit:
        emit(gate.to_junit(), junit)
    if not gate.passed:
        raise Exit(1)
