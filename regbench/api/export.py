"""Stored scores as plain records: one for each fold and output."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from regbench.api.selection import Names, listed, matches, stored_datasets
from regbench.cells.lookup import Results
from regbench.core.notes import note
from regbench.core.results import LEVELS, Experiment
from regbench.models.external import is_external
from regbench.models.registry import find_spec
from regbench.report.records import Record

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMNS = (
    *("dataset", "model", "output", "protocol", "budget", "seed", "fold"),
    *("rmse", "nll", "nll_z", "crps"),
    *(f"{kind}_{level}" for kind in ("coverage", "width") for level in LEVELS),
    *("from_residuals", "fit_seconds", "cpu_seconds", "device", "variant", "params"),
)


def fold_records(experiment: Experiment) -> Iterator[Record]:
    """`variant` tells cells of one model apart; `params` is what differs from its defaults."""
    cell, grid = experiment.cell, experiment.fingerprint.grid
    fixed = {name: values[0] for name, values in grid.items() if len(values) == 1}
    for result in experiment.done:
        for output, scores in result.scores.items():
            values = (
                *(cell.dataset, cell.model, output, cell.protocol, cell.budget, cell.seed),
                *(result.fold, scores.rmse, scores.nll, scores.nll_z, scores.crps),
                *scores.coverage,
                *scores.width,
                *(scores.from_residuals, result.fit_seconds, result.cpu_seconds),
                *(result.environment.get("device"), cell.variant),
                {**cell.settings, **fixed, **result.chosen},
            )
            yield dict(zip(COLUMNS, values, strict=True))


def stored_records(
    dataset: Names | None = None, model: Names | None = None, results: Path | str | None = None
) -> list[Record]:
    """What is left out, because it is stale, damaged or failed, is named on standard error."""
    stored, models = Results(results), listed(model)
    datasets = stored_datasets(stored, listed(dataset))
    for name in models:
        if not is_external(name):
            find_spec(name)
    for fault in stored.damaged():
        note(f"Left out: {fault}")
    records: list[Record] = []
    for finding in stored.findings():
        if finding.experiment and matches(finding.cell, datasets, models):
            if finding.reasons:
                what = "" if finding.state == "stale" else "folds of "
                note(f"Left out: {finding.state} {what}{finding.cell} ({finding.reasons[0]}).")
            if finding.state != "stale":
                records += fold_records(finding.experiment)
    return records


def export(
    dataset: Names | None = None, model: Names | None = None, *, results: Path | str | None = None
) -> "DataFrame":
    """Every current score in a results directory, one row per fold and output."""
    from pandas import DataFrame

    return DataFrame(stored_records(dataset, model, results), columns=COLUMNS)
