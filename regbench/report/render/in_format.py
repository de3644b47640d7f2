"""Tables in the form that was asked for: text, or a DataFrame."""

from collections.abc import Callable, Sequence
from typing import Any

from regbench.report.render.formats import render
from regbench.report.render.records import Record
from regbench.report.table import Table
from regbench.request.options.cells import TextOptions


def in_format(
    options: TextOptions,
    tables: Callable[[], Sequence[Table]],
    records: Callable[[], Sequence[Record]],
    bare: bool = False,
    inches: float | None = None,
) -> Any:
    if options.format == "frame":
        from pandas import DataFrame

        return DataFrame(records())
    if options.format in ("csv", "json"):
        return render([], options.format, records=records())
    if bare:
        return render(tables(), "latex", bare=True, inches=inches)
    return render(
        tables(),
        options.format,
        standalone=options.standalone,
        colour=options.colour,
        inches=inches,
    )
