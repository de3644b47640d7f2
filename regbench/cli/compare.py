"""`regbench compare`."""

from regbench.api.options.commands import CompareOptions
from regbench.cli.declare import Given, offers
from regbench.cli.output import FormatName, Out, emit, text_options

EXAMPLE = "--model anchor-moe,ngboost --metric nll"


@offers(CompareOptions, without=("with_model", "group"))
def compare(given: Given, format: FormatName = None, out: Out = None) -> None:
    from regbench.api import compare as api

    emit(api.compare(**text_options(given, format, out)), out)
