"""Whether stored predictions cover their targets as often as they say."""

from dataclasses import replace

from regbench.analysis.alignment import aligned
from regbench.analysis.cell_score import CellScore
from regbench.analysis.matrix import ScoreRow
from regbench.core.errors import UsageError
from regbench.core.records import LEVELS
from regbench.papers import load_paper, paper_names
from regbench.report.figures.calibration import METRIC, calibration
from regbench.report.figures.plot_data import PlotData, Series, looks_of
from regbench.report.names import proper_name
from regbench.report.table import Entry, Section, Table, printable
from regbench.report.tables.footnotes import caveats
from regbench.results.directories import reference_directory
from regbench.results.lookup import Results
from regbench.scoring.metrics import METRICS
from regbench.studies.findings import Findings
from regbench.studies.setup import Setup


def run(setup: Setup) -> Findings:
    panels = _selected(setup)
    table = Table(
        "Coverage of the central intervals",
        [Entry("Model"), Entry("Folds"), *(Entry(f"{level}%") for level in LEVELS)],
        [Section(title, [_row(*each) for each in rows.items()]) for title, rows in panels.items()],
        [
            "r: from the shipped reference results. n: a point model, given a Normal with the "
            "spread of its validation residuals. †: a reduced budget."
        ],
    )
    return Findings([table], {"curves": calibration(_plot_data(panels)).figure})


def _plot_data(panels: dict[str, dict[str, CellScore]]) -> PlotData:
    """Gather what is drawn. An unfinished result is drawn too, and says so in the legend."""
    rows, series = _model_rows(panels), []
    for row, look in zip(rows, looks_of(rows), strict=True):
        parts: dict[str, dict[str, CellScore]] = {}
        for title, score in row.scores.items():
            warning = f" ({caveats([score])})" if score.flaw else ""
            parts.setdefault(printable(proper_name(row)) + warning, {})[title] = score
        series += [Series(name, look, scores) for name, scores in parts.items()]
    return PlotData(METRICS[METRIC], {title: printable(title) for title in panels}, series)


def _model_rows(panels: dict[str, dict[str, CellScore]]) -> list[ScoreRow]:
    """Make a row for each model. A paper's recipe is one row, though its settings vary."""
    cells = [score.cell for rows in panels.values() for score in rows.values()]
    papers = [load_paper(name) for name in paper_names()]
    recipes = [
        cell
        for cell in cells
        for paper in papers
        if cell.model in paper.rows and cell.protocol == paper.protocol
        if cell.tuned_variant == paper.cell(cell.model, cell.dataset).tuned_variant
    ]
    set_up = {cell.model for cell in recipes if cell.settings or cell.grid}
    named: dict[str, dict[str, CellScore]] = {}
    for title, rows in panels.items():
        for name, score in rows.items():
            if score.cell.model in set_up and score.cell in recipes:
                name = f"{score.cell.model} (paper's recipe)"
            named.setdefault(name, {})[title] = score
    return [ScoreRow(name, "", scores) for name, scores in named.items()]


def _row(label: str, score: CellScore) -> list[Entry]:
    applies = {"r": score.from_reference, "n": score.from_residuals, "†": score.reduced}
    marks = "".join(mark for mark in applies if applies[mark])
    levels = (replace(score, metric=f"coverage_{level}") for level in LEVELS)
    shares = [f"{each.mean:.1%}" if each.has_figure else each.verdict for each in levels]
    return [Entry(label, marks), *map(Entry, [str(len(score.values)), *shares])]


def _selected(setup: Setup) -> dict[str, dict[str, CellScore]]:
    """The results that `table` would show, by dataset and protocol, then by model."""
    results, models = setup.results, set(setup.models)
    stored = [*results.store.cells(), *Results(reference_directory()).store.cells()]
    cells = {(c.dataset, c.protocol, c.tuned_variant): c for c in stored}
    columns: dict[str, list[CellScore]] = {}
    for _, cell in sorted(cells.items()):
        named = not models or models & {cell.model, cell.variant}
        if named and cell.dataset in (setup.stored or [cell.dataset]):
            found = results.find(replace(cell, budget=setup.budget, seed=setup.seed))
            score = CellScore([found], METRIC)
            if found.state in ("complete", "partial") and (models or not score.from_residuals):
                columns.setdefault(f"{cell.dataset} ({cell.protocol})", []).append(score)
    shown = {title: [x for x in aligned(each) if x.has_figure] for title, each in columns.items()}
    scores = [score for column in shown.values() for score in column]
    absent = sorted(models - {name for x in scores for name in (x.cell.model, x.cell.variant)})
    if absent or not scores:
        raise UsageError(
            f"No results of {', '.join(absent) or 'a probabilistic model'} are stored for these "
            "datasets, budget and seed. See `regbench status`, or make some with `regbench run`."
        )
    return {title: {x.cell.tuned_variant: x for x in column} for title, column in shown.items()}
