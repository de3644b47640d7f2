"""Small tables about runs: what one would cost, what it gave, and what is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isfinite

from regbench.analysis.cell_score import CellScore
from regbench.core.cell import Cell
from regbench.core.choices import Folds
from regbench.report.table import Entry, Table
from regbench.report.tables import captions, footnotes
from regbench.report.wording import ABSENT, counted, decimals_for
from regbench.results.lookup import FINISHED, Lookup, Results
from regbench.runner.plan import Job
from regbench.runner.progress import duration
from regbench.scoring.metrics import HEADLINE

_SMOKE = "!"
_MARKS = {
    footnotes.REDUCED: "Tuned on a reduced budget, which may handicap it; --budget paper runs it "
    "in full.",
    _SMOKE: "Run on the smoke budget, which is for trying things out and not for reporting.",
    footnotes.RACED: footnotes.MEANINGS[footnotes.RACED],
    footnotes.FEWER_FOLDS: "Run on one fold for each test set; leave --folds out to add the rest.",
    footnotes.RESIDUALS: footnotes.MEANINGS[footnotes.RESIDUALS],
    footnotes.IMPORTED: footnotes.MEANINGS[footnotes.IMPORTED],
    footnotes.REFERENCE: footnotes.MEANINGS[footnotes.REFERENCE],
}


def plan_table(plan: Sequence[Job]) -> Table:
    todo = [job for job in plan if job.folds]
    rows = [
        (
            *(job.cell.dataset, _in_full(job.cell), job.cell.budget),
            *(str(len(job.folds)), f"{len(job.folds) * job.fits_per_fold:,}"),
            duration(len(job.folds) * job.seconds_per_fold) if job.seconds_per_fold else "unknown",
        )
        for job in todo
    ]
    fits = sum(len(job.folds) * job.fits_per_fold for job in todo)
    seconds = sum(len(job.folds) * job.seconds_per_fold for job in todo)
    cost = f"{fits:,} fits"
    if seconds:
        cost += f", roughly {duration(seconds)} of one core"
        if unknown := sum(not job.seconds_per_fold for job in todo):
            cost += f" besides {counted(unknown, 'cell')} of unknown cost"
    total = f"{len(todo)} of {len(plan)} cells to run: {cost}."
    header = ("Dataset", "Model", "Budget", "Folds", "Fits", "CPU time")
    return Table.plain("Still to run", header, rows, [total])


def outcome_table(lookups: Sequence[Lookup], folds: Folds | None) -> Table:
    by_cell: dict[tuple[str, str], list[Lookup]] = {}
    for lookup in lookups:
        by_cell.setdefault((_trained(lookup.cell), lookup.cell.dataset), []).append(lookup)
    scores = [CellScore(seeds, "rmse", folds=folds) for seeds in by_cell.values()]
    rows = [row for score in scores for row in _outcome_rows(score)]
    marks = {mark for row in rows for entry in row for mark in entry.marks}
    words = {entry.text for row in rows for entry in row}
    notes = [f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in marks]
    notes += [f"{word.capitalize()}: {why}" for word, why in ABSENT.items() if word in words]
    caption = f"Mean ± standard error over {lookups[0].cell.protocol} folds, in original units"
    if scores[0].protocol.is_one_split:
        caption = f"Scores on the one split of {lookups[0].cell.protocol}, in original units"
    if seeds := scores[0].seeds[1:]:
        caption += f", with {len(seeds) + 1} seeds averaged within each fold"
        if unseeded := [str(score.cell) for score in scores if score.same_for_every_seed]:
            notes.append(f"The seed made no difference to {'; '.join(unseeded)}.")
    if sizes := captions.small_test_sets(scores):
        notes.insert(0, f"{sizes}.")
    return Table.plain(caption, ("Model", "Dataset", "Folds", "RMSE", "NLL", "CRPS"), rows, notes)


def status_table(results: Results) -> Table:
    rows, notes = [], [str(fault) for fault in results.store.damaged()]
    for lookup in results.lookups:
        assert lookup.cell_result is not None
        cell, folds = lookup.cell, f"{len(lookup.cell_result.done)}/{lookup.cell_result.fold_count}"
        state = Entry(lookup.state, tone="good" if lookup.state in FINISHED else "caution")
        budget = "imported" if lookup.cell_result.imported else cell.budget
        rows.append((_in_full(cell), cell.dataset, cell.protocol, budget, folds, state))
        if lookup.reasons:
            more = f" (and {len(lookup.reasons) - 1} more)" if lookup.reasons[1:] else ""
            notes.append(f"{cell} is {lookup.state}: {lookup.reasons[0]}{more}.")
    header = ("Model", "Dataset", "Protocol", "Budget", "Folds", "State")
    empty = [] if rows or notes else ["Nothing is stored here yet."]
    return Table.plain(f"Results in {results.store.directory}", header, rows, notes + empty)


def _trained(cell: Cell) -> str:
    return ", ".join([cell.variant, *cell.training])


def _in_full(cell: Cell) -> str:
    return f"{cell.tuned_variant}, seed {cell.seed}" if cell.seed else cell.tuned_variant


def _outcome_rows(score: CellScore) -> Iterator[list[Entry]]:
    cell, done = score.cell, len(score.values)
    marks = {"lean": footnotes.REDUCED, "smoke": _SMOKE}.get(score.budget or "", "")
    if score.raced:
        marks += footnotes.RACED
    if score.one_per_test_set:
        marks += footnotes.FEWER_FOLDS
    if score.imported:
        marks += footnotes.IMPORTED
    if score.from_reference:
        marks += footnotes.REFERENCE
    count = f"{done}/{score.needed}"
    if score.test_sets < done < score.cell_results[0].fold_count:
        count += f", {counted(score.test_sets, 'test set')}"
    folds = Entry(count, tone="plain" if done == score.needed else "bad")
    for output in next((each.outputs for each in score.cell_results if each.outputs), ["main"]):
        name = _trained(cell) if output == "main" else f"{_trained(cell)}, {output}"
        figures = [_figure(replace(score, metric=metric, output=output)) for metric in HEADLINE]
        yield [Entry(name, marks), Entry(cell.dataset), folds, *figures]


def _figure(score: CellScore) -> Entry:
    if not score.has_figure:
        return Entry(score.verdict)
    estimate = score.protocol.estimate(score.values)
    size = max(abs(estimate.mean), estimate.error if isfinite(estimate.error) else 0)
    marks = footnotes.RESIDUALS if score.from_residuals else ""
    return Entry(estimate.text("se", decimals_for(size, 4)), marks)
