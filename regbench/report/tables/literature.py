"""Figures that a paper's file gathers from other papers: their rows, and where they are from."""

from regbench.analysis.matrix import Sheet
from regbench.papers.quoted import QuotedLine
from regbench.papers.schema import Origin
from regbench.report.render.records import Record
from regbench.report.table import Entry, Section
from regbench.report.wording import SPREADS

GROUP = "Quoted only"


def section(sheet: Sheet, ranked: bool) -> Section:
    """For a table whose cells have the layers rerun, published and verdict."""

    def entry(line: QuotedLine, dataset: str) -> Entry:
        figure = line.figures.get(dataset)
        return Entry(below=(Entry(str(figure or ""), tone="muted"), Entry()))

    columns = [*sheet.datasets, *([""] if ranked else [])]
    rows = [[Entry(line.label), *(entry(line, name) for name in columns)] for line in sheet.quoted]
    return Section(GROUP, rows)


def records(sheet: Sheet) -> list[Record]:
    """Without the fields that only a rerun has."""
    assert sheet.paper is not None
    shared = {"paper": sheet.paper.name, "table": sheet.table, "group": GROUP, "state": "quoted"}
    return [
        {**shared, "label": line.label, "dataset": dataset, "metric": sheet.metric}
        | {"published": figure.mean, "notes": _provenance(sheet, sheet.paper.origins[line.row])}
        for line in sheet.quoted
        for dataset, figure in line.figures.items()
    ]


def notes(sheet: Sheet) -> list[str]:
    """One for each row that shows a figure from another paper."""
    origins = sheet.paper.origins if sheet.paper else {}
    labels = {
        line.row: line.label
        for line in sheet.lines
        if any(reading.published for reading in line.readings.values())
    }
    labels |= {line.row: line.label for line in sheet.quoted if line.figures}
    found = [
        f"{labels[row]}: {_provenance(sheet, origins[row])}" for row in origins if row in labels
    ]
    if any(line.figures for line in sheet.quoted):
        found.append("A row that is only quoted enters no test, rank or emphasis.")
    return found


def _provenance(sheet: Sheet, origin: Origin) -> str:
    hand = "First-hand" if origin.first_hand else "Second-hand"
    splits = "on the same splits" if origin.same_splits else "on splits not known to be ours"
    if others := [sheet.datasets[name] for name in origin.except_on if name in sheet.datasets]:
        splits += f" except on {', '.join(others)}"
    spread = f" Its ± is {SPREADS[origin.spread]}." if origin.spread else ""
    return f"{origin.source.rstrip('.')}. {hand}, {splits}.{spread}"
