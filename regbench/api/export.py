"""Stored scores as plain records: one for each fold and output."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from regbench.api.selection import Names, is_row, listed, model_cell, stored_datasets
from regbench.cells.lookup import Answer, Results
from regbench.core.notes import note
from regbench.core.results import LEVELS, Experiment
from regbench.models.external import is_external, stored_name
from regbench.models.registry import find_spec
from regbench.papers.loading import paper_of_row, row_cell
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
            find_spec(model_cell(name, "", "holdout").model)
    for fault in stored.damaged():
        note(f"Left out: {fault}")
    records: list[Record] = []
    for answer in stored.answers():
        wanted = answer.cell.dataset in datasets or not datasets
        if answer.experiment and wanted and _is_named(answer, models, stored):
            if answer.reasons:
                what = "" if answer.state == "stale" else "folds of "
                note(f"Left out: {answer.state} {what}{answer.cell} ({answer.reasons[0]}).")
            if answer.state != "stale":
                records += fold_records(answer.experiment)
    return records


def _is_named(answer: Answer, models: Sequence[str], stored: Results) -> bool:
    """A model's name takes in all its variants; a paper's row, only its own."""
    cell = answer.cell
    rows = [model for model in models if is_row(model)]
    if not models or cell.model in map(stored_name, models):
        return True
    asked = (
        replace(
            row_cell(row, cell.dataset), protocol=cell.protocol, budget=cell.budget, seed=cell.seed
        )
        for row in rows
        if cell.dataset not in paper_of_row(row).rows[row].without
    )
    return any(stored.find(each).experiment is answer.experiment for each in asked)


def export(
    dataset: Names | None = None, model: Names | None = None, *, results: Path | str | None = None
) -> "DataFrame":
    """Every current score in a results directory, one row per fold and output."""
    from pandas import DataFrame

    return DataFrame(stored_records(dataset, model, results), columns=COLUMNS)
