"""Cells' scores for a study: read where they are stored, and run where they are not."""

from collections.abc import Sequence
from dataclasses import replace

from regbench.cells.lookup import Results
from regbench.core.cell import Cell
from regbench.core.errors import ModelError
from regbench.core.results import Experiment
from regbench.runner.execute import execute
from regbench.runner.plan import make_plan
from regbench.studies.setup import Setup


def experiments(setup: Setup, cells: Sequence[Cell]) -> list[Experiment]:
    """Each cell's first `setup.runs` folds, in order.

    The shipped reference results answer a cell that was never tried locally. Every other cell goes
    through the runner, which stores its folds and skips the finished ones.
    """
    cells = [replace(cell, budget=setup.budget, seed=setup.seed) for cell in cells]
    results = Results(setup.results, fallback=True)
    sources, store = {source.name: source for source in setup.sources}, results.store
    shipped = [
        found.experiment if found.from_reference and found.state == "complete" else None
        for found in map(results.find, cells)
    ]
    missing = [cell for cell, found in zip(cells, shipped, strict=True) if found is None]
    jobs = make_plan(missing, sources.__getitem__, store, setup.runs, force=False)
    for cell, failure in execute(jobs, store, setup.how):
        raise ModelError(f"Fold {failure.fold} of {cell} failed: {failure.error}")
    local = (store.load(job.recipe.cell) or job.experiment for job in jobs)
    return [
        replace(each, folds={number: each.folds[number] for number in range(setup.runs)})
        for each in (found or next(local) for found in shipped)
    ]
