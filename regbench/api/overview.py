"""Small tables about runs: what one would cost, what it gave, and what is stored."""

from collections.abc import Sequence
from math import floor, log10

from regbench.cells.lookup import Results
from regbench.core.choices import FOLDS, Metric
from regbench.core.results import Experiment
from regbench.report.table import Entry, Table
from regbench.runner.plan import Job
from regbench.runner.progress import duration
from regbench.scoring.intervals import Estimate

_METRICS: tuple[Metric, ...] = ("rmse", "nll", "crps")
_MARKS = {
    "†": "Tuned on a reduced budget, which may handicap it; --budget paper runs it in full.",
    "!": "On the smoke budget: for trying things out, not for reporting.",
    "‡": "A point model, scored as a Normal with the spread of its validation residuals.",
}


def plan_table(plan: Sequence[Job]) -> Table:
    todo = [job for job in plan if job.folds]
    rows = [
        (
            *(job.recipe.cell.dataset, job.recipe.cell.variant, job.recipe.cell.budget),
            *(str(len(job.folds)), f"{len(job.folds) * job.fits_per_fold:,}"),
            duration(len(job.folds) * job.seconds_per_fold) if job.seconds_per_fold else "unknown",
        )
        for job in todo
    ]
    fits = sum(len(job.folds) * job.fits_per_fold for job in todo)
    seconds = sum(len(job.folds) * job.seconds_per_fold for job in todo)
    cost = f"{fits:,} fits, roughly {duration(seconds)} of one core"
    total = f"{len(todo)} of {len(plan)} cells to run: {cost}."
    header = ("Dataset", "Model", "Budget", "Folds", "Fits", "CPU time")
    return Table.plain("Still to run", header, rows, [total])


def outcome_table(experiments: Sequence[Experiment], folds: int) -> Table:
    rows = [row for experiment in experiments for row in _outcome_rows(experiment, folds)]
    used = {mark for row in rows for entry in row for mark in entry.marks}
    return Table.plain(
        f"Mean ± standard error over {experiments[0].cell.protocol} folds, in original units",
        ("Model", "Dataset", "Folds", "RMSE", "NLL", "CRPS"),
        rows,
        [f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in used],
    )


def status_table(results: Results) -> Table:
    rows, notes = [], [str(fault) for fault in results.damaged()]
    for answer in results.answers():
        cell, done = answer.cell, len(answer.experiment.done) if answer.experiment else 0
        state = Entry(answer.state, tone="good" if answer.state == "complete" else "caution")
        seeded = f"{cell.variant}, seed {cell.seed}" if cell.seed else cell.variant
        rows.append((seeded, cell.dataset, cell.protocol, cell.budget, f"{done}/{FOLDS}", state))
        if answer.reasons:
            more = f" (and {len(answer.reasons) - 1} more)" if answer.reasons[1:] else ""
            notes.append(f"{cell} is {answer.state}: {answer.reasons[0]}{more}.")
    header = ("Model", "Dataset", "Protocol", "Budget", "Folds", "State")
    empty = [] if rows or notes else ["Nothing is stored here yet."]
    return Table.plain(f"Results in {results.store.directory}", header, rows, notes + empty)


def _outcome_rows(experiment: Experiment, folds: int) -> list[list[Entry]]:
    cell, done = experiment.cell, experiment.done
    budget = {"lean": "†", "smoke": "!"}.get(cell.budget, "")
    count = Entry(f"{len(done)}/{folds}", tone="plain" if len(done) == folds else "bad")
    if not done:
        return [[Entry(cell.variant, budget), Entry(cell.dataset), count, *[Entry("failed")] * 3]]
    rows = []
    for output, scores in done[0].scores.items():
        name = cell.variant if output == "main" else f"{cell.variant}, {output}"
        figures = [
            Entry(
                _figure(list(experiment.values(metric, output).values())),
                "‡" if scores.from_residuals and metric != "rmse" else "",
            )
            for metric in _METRICS
        ]
        rows.append([Entry(name, budget), Entry(cell.dataset), count, *figures])
    return rows


def _figure(values: Sequence[float]) -> str:
    if not values:
        return "no density"
    estimate = Estimate.of(values)
    size = max(abs(estimate.mean), estimate.error) or 1
    return estimate.text("se", max(0, 3 - floor(log10(size))))
