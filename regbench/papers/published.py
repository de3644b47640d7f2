"""What a paper says of one cell, over all the tables that print it."""

from dataclasses import dataclass
from typing import Literal

from regbench.papers.figure import Figure
from regbench.papers.paper import Paper
from regbench.papers.schema import Note
from regbench.protocols import find_protocol
from regbench.scoring.margins import published_tolerance
from regbench.scoring.metrics import METRICS

COARSE = 0.1
"""The share of a figure, or the nats, above which rounding leaves too little to agree with."""


@dataclass(frozen=True)
class Published:
    printed: Figure
    """The figure as the selected table prints it."""
    shown: Figure
    """The same figure, corrected and in the unit that was asked for."""
    best: Figure
    """The most precise printing, converted likewise. It decides the verdict in every table."""
    notes: tuple[Note, ...]
    search: str = "grid"
    """How the paper tuned the model."""
    bag: int = 1

    @property
    def tolerance(self) -> float:
        return published_tolerance(
            METRICS[self.best.metric], self.best.estimate, self.best.rounding
        )

    @property
    def coarse(self) -> bool:
        return self.best.rounding > COARSE * METRICS[self.best.metric].scale(self.best.mean)

    def is_near(self, mean: float) -> bool:
        """Return whether a mean is near the figure, however wide the published spread is."""
        metric, figure = METRICS[self.best.metric], self.best
        return abs(mean - figure.mean) <= metric.near * metric.scale(figure.mean) + figure.rounding

    @property
    def excuse(self) -> Literal["erratum", "known gap"] | None:
        """Why a rerun need not meet the figure, if a note says so."""
        kinds = {note.kind for note in self.notes}
        if "erratum" in kinds:
            return "erratum"
        return "known gap" if "known gap" in kinds else None


def quantity(metric: str) -> str:
    """Return what a metric measures, which is the same for the NLL in either unit."""
    return METRICS[metric].quantity


def published(paper: Paper, table: str, row: str, dataset: str, metric: str) -> Published | None:
    """Return what a paper prints for this row, dataset and metric, or None if nothing."""
    printings = {
        name: figure
        for name in paper.tables
        if (figure := _corrected(paper, name, row, dataset, metric))
    }
    if not printings:
        return None
    # An interval's midpoint carries the rounding of both its ends, so a printed mean wins a tie.
    best = max(printings, key=lambda t: (printings[t].decimals, printings[t].spread != "interval"))
    shown = table if table in printings else best
    notes = tuple(
        note
        for note in paper.notes
        for tables in [[shown] if note.kind == "correction" else list(printings)]
        if any(note.covers(name, row, dataset) for name in tables)
    )
    printed = Figure.parse(paper.printed(shown, row, dataset) or "", paper.tables[shown].metric)
    cell = paper.cell(row, dataset)
    return Published(printed, printings[shown], printings[best], notes, cell.search, cell.bag)


def _corrected(paper: Paper, table: str, row: str, dataset: str, metric: str) -> Figure | None:
    layout = paper.tables[table]
    text, unit = paper.printed(table, row, dataset), layout.metric
    if text is None or quantity(unit) != quantity(metric):
        return None
    for note in paper.notes:
        if note.covers(table, row, dataset):
            text, unit = note.figure or text, note.unit or unit
    folds = find_protocol(paper.protocol_on(dataset)).count
    figure = Figure.parse(text, unit, paper.rows[row].spread or layout.spread, folds)
    if unit == metric:
        return figure
    log_scale = paper.datasets[dataset].log_scale
    return None if log_scale is None else figure.converted(metric, log_scale)
