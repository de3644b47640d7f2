"""Cells for a study, through the runner: their scores, or a fold's fitted model."""

from collections.abc import Sequence
from dataclasses import replace

from regbench.core.cell import Cell
from regbench.core.dataset import Fold
from regbench.core.errors import ModelError
from regbench.core.records import CellResult
from regbench.runner.execute import execute
from regbench.runner.fold import Fitted, fit_fold
from regbench.runner.plan import Demand, make_plan
from regbench.studies.setup import Setup


def cell_results(setup: Setup, cells: Sequence[Cell]) -> list[CellResult]:
    """Return each cell's result on its first `setup.runs` folds, in order.

    A cell that was never tried locally takes the shipped result. Every other cell goes through the
    runner, which stores its folds and skips the finished ones.
    """
    cells = [replace(cell, budget=setup.budget, seed=setup.seed) for cell in cells]
    results, store = setup.results, setup.results.store
    shipped = [
        found.cell_result if found.from_reference and found.state == "complete" else None
        for found in map(results.find, cells)
    ]
    missing = [cell for cell, found in zip(cells, shipped, strict=True) if found is None]
    jobs = make_plan(missing, results, Demand(setup.runs))
    if failures := execute(jobs, store, setup.how):
        cell, failure = failures[0]
        raise ModelError(f"Fold {failure.fold} of {cell} failed: {failure.error}")
    local = (store.load(job.cell) or job.cell_result for job in jobs)
    return [
        replace(each, folds={number: each.folds[number] for number in range(setup.runs)})
        for each in (found or next(local) for found in shipped)
    ]


def fitted_fold(setup: Setup, cell: Cell, number: int) -> tuple[Fitted, Fold]:
    """Make the same fit that `run` would score, in this process. Nothing is stored."""
    cell = replace(cell, budget=setup.budget, seed=setup.seed)
    (job,) = make_plan([cell], setup.results, Demand(number + 1, force=True))
    task = job.tasks("cpu")[number]
    return fit_fold(task, job.data.source.load()), task.fold
