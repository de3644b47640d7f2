"""Stored scores, or kept forecasts, as plain records."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

from regbench.core.errors import UsageError
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.core.records import LEVELS, CellResult, FoldResult
from regbench.report.render.records import Record
from regbench.request.names import RequestedModel, named_datasets, named_models, with_params
from regbench.request.options.cells import Filters
from regbench.request.options.commands import ExportOptions
from regbench.request.request import fractions_of, seeds_of
from regbench.request.resolver import Resolver
from regbench.results.lookup import UNUSABLE, Lookup, Results
from regbench.scoring.metrics import METRICS
from regbench.searches import find_search

if TYPE_CHECKING:
    from pandas import DataFrame

_FIRST_COLUMNS = (
    *("dataset", "model", "output", "protocol", "budget", "seed", "fold"),
    *("rmse", "nll", "nll_z", "crps"),
    *(f"{kind}_{level}" for kind in ("coverage", "width") for level in LEVELS),
    *("from_residuals", "fit_seconds", "cpu_seconds", "device", "variant", "params"),
)
"""The first columns. Scripts may rely on their order, so any new column comes after them."""


@takes(ExportOptions)
def export(options: ExportOptions) -> "DataFrame":
    """Return every current score in a results directory, one row per fold and output.

    With `predictions`, one row for each test row of the folds that kept theirs.
    """
    from pandas import DataFrame

    if options.predictions:
        return _predictions(options)
    return DataFrame(stored_records(options), columns=columns())


def columns() -> list[str]:
    later = ["search", "reading", *METRICS, "bag", "train_fraction", "imported"]
    return list(dict.fromkeys([*_FIRST_COLUMNS, *later]))


def stored_records(options: Filters) -> list[Record]:
    results = Results(options.results)
    return [
        record
        for each, output in _selected(options, results)
        for record in fold_records(each, output)
    ]


def fold_records(cell_result: CellResult, only: str | None = None) -> Iterator[Record]:
    """Yield a record for each fold and output. `params` holds what differs from the defaults."""
    cell, grid = cell_result.cell, cell_result.fingerprint.grid
    fixed = {name: values[0] for name, values in grid.items() if len(values) == 1}
    names = columns()
    for result in cell_result.done:
        for output in (name for name in result.scores if only in (None, name)):
            record = {
                **_identity(cell_result, output, result.fold),
                **{name: _value(name, result, output) for name in METRICS},
                "from_residuals": result.scores[output].from_residuals,
                "fit_seconds": None if result.imported else result.fit_seconds,
                "imported": result.imported,
                "device": result.environment.get("device"),
                "params": {**cell.settings, **fixed, **result.chosen},
                "reading": cell_result.origin.as_strings().get("reading"),
            }
            yield {name: record[name] for name in names}


def _identity(cell_result: CellResult, output: str, fold: int) -> dict[str, str | float]:
    cell = cell_result.cell
    return {
        "dataset": cell.dataset,
        "model": cell.model,
        "output": output,
        "fold": fold,
        "variant": cell.variant,
        "protocol": cell.protocol,
        "search": cell.search,
        "budget": cell.budget,
        "seed": cell.seed,
        "bag": cell.bag,
        "train_fraction": cell.train_fraction,
    }


def _value(metric: str, result: FoldResult, output: str) -> float | None:
    value = METRICS[metric].read(result, output)
    if isinstance(value, str):
        return inf if value == "infinite" else None
    return value


def _predictions(options: Filters) -> "DataFrame":
    import pandas as pd

    results, parts = Results(options.results), []
    for cell_result, only in _selected(options, results):
        kept = results.store.predictions(cell_result)
        if lacking := len(cell_result.done) - len(kept):
            note(f"Left out: {lacking} folds of {cell_result.cell}, which kept no predictions.")
        for fold, outputs in kept.items():
            for output, rows in zip(cell_result.outputs, outputs, strict=True):
                if only in (None, output):
                    identity = _identity(cell_result, output, fold)
                    order = [*list(identity)[:4], *rows.dtype.names, *list(identity)[4:]]
                    parts.append(pd.DataFrame(rows).assign(**identity)[order])
    if not parts:
        raise UsageError("None of these results kept its predictions. Run with --keep-predictions.")
    return pd.concat(parts, ignore_index=True)


def _selected(options: Filters, results: Results) -> Iterator[tuple[CellResult, str | None]]:
    """Yield each selected result with its named output, if any, and note what is left out."""
    resolver, params = Resolver(results, options.data), options.params or {}
    datasets, models = (
        named_datasets(options.dataset, resolver),
        named_models(options.model, resolver),
    )
    if params and not models:
        raise UsageError("--param goes with --model.")
    models = with_params(models, params)
    wanted: dict[str, Sequence[object]] = {
        "protocol": [resolver.resolve_protocol(options.protocol)] if options.protocol else [],
        "search": [find_search(options.search).name] if options.search else [],
        "seed": seeds_of(options.seed),
        "bag": [options.bag] if options.bag else [],
        "train_fraction": fractions_of(options.train_fraction),
    }
    paths = [path for name in dict.fromkeys(datasets) for path in results.store.paths(name)]
    for fault in results.store.damaged(paths if datasets else None):
        note(f"Left out: {fault}")
    for lookup in results.lookups_on(datasets) if datasets else results.lookups:
        if any(
            values and getattr(lookup.cell, key) not in values for key, values in wanted.items()
        ):
            continue
        outputs = {each.output for each in models if _is_named(lookup, each, results)}
        if lookup.cell_result and (outputs or not models):
            if lookup.reasons:
                what = lookup.state if lookup.state in UNUSABLE else f"{lookup.state} folds of"
                note(f"Left out: {what} {lookup.cell} ({lookup.reasons[0]}).")
            if lookup.state not in UNUSABLE:
                yield lookup.cell_result, outputs.pop() if len(outputs) == 1 else None


def _is_named(lookup: Lookup, model: RequestedModel, results: Results) -> bool:
    """Return whether a result is the named model's. A bare name takes in all its variants."""
    cell = lookup.cell
    if cell.model != model.model or not model.is_defined_on(cell.dataset):
        return False
    if not (model.row or model.settings or model.grid):
        return True
    named = model.cell(cell.dataset, cell.protocol)
    asked = replace(cell, settings=named.settings, grid=named.grid)
    return asked == cell or results.find(asked).cell_result is lookup.cell_result
