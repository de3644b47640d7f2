"""`regbench table`."""

from regbench.cli.declare import Given, offers
from regbench.cli.output import FormatName, Out, emit, text_options
from regbench.request.options.commands import TableOptions

EXAMPLE = "--paper cgclr --with my_model.py:Neighbours --rank --no-published --out table.tex"


@offers(TableOptions)
def table(given: Given, format: FormatName = None, out: Out = None) -> None:
    from regbench.api import table as api

    emit(api.table(**text_options(given, format, out)), out)
