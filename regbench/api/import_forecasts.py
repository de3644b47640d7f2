"""Scores and stores forecasts that were made outside regbench."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from regbench.api.export import columns, fold_records
from regbench.core.errors import UsageError
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.core.records import CellResult
from regbench.data.forecasts import Forecasts, read_forecasts
from regbench.data.sources import flag, refuse_unused_reading
from regbench.models.imported import check_name
from regbench.request.options.exchange import ImportOptions
from regbench.request.request import seeds_of
from regbench.runner.exchange import Exchange
from regbench.runner.importing import scored

if TYPE_CHECKING:
    from pandas import DataFrame

_LAYOUT = ("separator", "decimal", "encoding", "sheet", "header_row")
"""The options that describe the user's dataset if one is named, and else the file of forecasts."""


@takes(ImportOptions)
def import_forecasts(options: ImportOptions) -> "DataFrame":
    """Do what `regbench import` does with a file or a DataFrame, and return one row per fold."""
    from pandas import DataFrame

    records = [record for each in carry_out(options) for record in fold_records(each)]
    return DataFrame(records, columns=columns())


def carry_out(options: ImportOptions) -> Sequence[CellResult]:
    """Score every dataset before any is stored, so that a refused file changes nothing."""
    check_name(options.name)
    exchange, notes = Exchange(options), list[str]()
    has_own_file = any(data.source.origin.reading for data in exchange.selected().values())
    forecasts = _read(options, has_own_file, notes)
    if not has_own_file:
        unset: dict[str, Any] = dict.fromkeys(_LAYOUT)
        options = replace(options, **unset)
        exchange = Exchange(options)
    seed, *others = seeds_of(options.seed) or exchange.request.seeds[:1]
    if others:
        raise UsageError("Import the forecasts of one seed at a time.")
    results = list(scored(forecasts, exchange, options.name, seed))
    refuse_unused_reading(options, exchange.results.inputs.sources.values())
    store = exchange.results.store
    store.check_room([each.cell for each in results])
    for each in results:
        if store.put(each):
            aside = store.directory / ".stale"
            notes.append(f"Replaced {each.cell}. The earlier result is in {aside}.")
    if not options.quiet:
        for remark in notes:
            note(remark)
    return results


def _read(options: ImportOptions, has_own_file: bool, notes: list[str]) -> Forecasts:
    layout = {name: value for name, value in options.reading.items() if name in _LAYOUT}
    try:
        return read_forecasts(options.forecasts, {} if has_own_file else layout, notes)
    except UsageError as error:
        if has_own_file and any(flag(name) in str(error) for name in _LAYOUT):
            raise UsageError(
                f"{error} Here that option describes your dataset, so save the forecasts as plain "
                "CSV instead: in UTF-8, with commas between the columns and decimal points."
            ) from None
        raise
