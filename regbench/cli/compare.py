"""`regbench compare`."""

from regbench.cli.declare import Given, offers
from regbench.cli.output import FormatName, Out, emit, text_options
from regbench.request.options.commands import CompareOptions

EXAMPLE = "--model anchor-moe,ngboost --metric nll"


@offers(CompareOptions, without=("with_model", "group"))
def compare(given: Given, format: FormatName = None, out: Out = None) -> None:
    from regbench.api import compare as api

    emit(api.compare(**text_options(given, format, out)), out)
