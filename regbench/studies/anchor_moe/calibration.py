"""Whether stored predictions cover their targets as often as they say."""

from dataclasses import replace

from regbench.analysis.alignment import aligned
from regbench.analysis.cell_score import Reading
from regbench.analysis.matrix import Line
from regbench.core.errors import UsageError
from regbench.core.records import LEVELS
from regbench.papers import load_paper, paper_names
from regbench.report.figures.calibration import METRIC, calibration
from regbench.report.figures.plot_data import Lineup, Series, looks_of
from regbench.report.names import proper_name
from regbench.report.table import Entry, Section, Table, printable
from regbench.report.tables.footnotes import caveats
from regbench.results.lookup import Results
from regbench.results.shelf import reference_directory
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
    return Findings([table], {"curves": calibration(_lineup(panels)).figure})


def _lineup(panels: dict[str, dict[str, Reading]]) -> Lineup:
    """An unfinished result is drawn too, and says so in the legend."""
    lines, series = _lines(panels), []
    for line, look in zip(lines, looks_of(lines), strict=True):
        parts: dict[str, dict[str, Reading]] = {}
        for title, reading in line.readings.items():
            warning = f" ({caveats([reading])})" if reading.flaw else ""
            parts.setdefault(printable(proper_name(line)) + warning, {})[title] = reading
        series += [Series(name, look, readings) for name, readings in parts.items()]
    return Lineup(METRICS[METRIC], {title: printable(title) for title in panels}, series)


def _lines(panels: dict[str, dict[str, Reading]]) -> list[Line]:
    """A paper's recipe is one line, though its settings differ from dataset to dataset."""
    cells = [reading.cell for rows in panels.values() for reading in rows.values()]
    papers = [load_paper(name) for name in paper_names()]
    recipes = [
        cell
        for cell in cells
        for paper in papers
        if cell.model in paper.rows and cell.protocol == paper.protocol
        if cell.tuned_variant == paper.cell(cell.model, cell.dataset).tuned_variant
    ]
    set_up = {cell.model for cell in recipes if cell.settings or cell.grid}
    named: dict[str, dict[str, Reading]] = {}
    for title, rows in panels.items():
        for name, reading in rows.items():
            if reading.cell.model in set_up and reading.cell in recipes:
                name = f"{reading.cell.model} (paper's recipe)"
            named.setdefault(name, {})[title] = reading
    return [Line(name, "", readings) for name, readings in named.items()]


def _row(label: str, reading: Reading) -> list[Entry]:
    applies = {"r": reading.from_reference, "n": reading.from_residuals, "†": reading.reduced}
    marks = "".join(mark for mark in applies if applies[mark])
    levels = (replace(reading, metric=f"coverage_{level}") for level in LEVELS)
    shares = [f"{each.mean:.1%}" if each.has_figure else each.verdict for each in levels]
    return [Entry(label, marks), *map(Entry, [str(len(reading.values)), *shares])]


def _selected(setup: Setup) -> dict[str, dict[str, Reading]]:
    """The results that `table` would show, by dataset and protocol, then by model."""
    results, models = setup.results, set(setup.models)
    shelves = results.shelf, Results(reference_directory()).shelf
    stored = (experiment.cell for shelf in shelves for experiment in shelf.experiments())
    cells = {(c.dataset, c.protocol, c.variant, c.search): c for c in stored}
    columns: dict[str, list[Reading]] = {}
    for _, cell in sorted(cells.items()):
        named = not models or models & {cell.model, cell.variant}
        if named and cell.dataset in (setup.stored or [cell.dataset]):
            found = results.find(replace(cell, budget=setup.budget, seed=setup.seed))
            reading = Reading([found], METRIC)
            if found.state in ("complete", "partial") and (models or not reading.from_residuals):
                columns.setdefault(f"{cell.dataset} ({cell.protocol})", []).append(reading)
    shown = {title: [x for x in aligned(each) if x.has_figure] for title, each in columns.items()}
    readings = [reading for column in shown.values() for reading in column]
    absent = sorted(models - {name for x in readings for name in (x.cell.model, x.cell.variant)})
    if absent or not readings:
        raise UsageError(
            f"No results of {', '.join(absent) or 'a probabilistic model'} are stored for these "
            "datasets, budget and seed. See `regbench status`, or make some with `regbench run`."
        )
    return {title: {x.cell.tuned_variant: x for x in column} for title, column in shown.items()}
