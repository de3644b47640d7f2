"""Figures that a paper's file gathers from other papers: their rows, and where they are from."""

from regbench.analysis.matrix import ScoreMatrix
from regbench.papers.quoted import QuotedRow
from regbench.papers.schema import Provenance
from regbench.report.render.records import Record
from regbench.report.table import Citation, Entry, Section, listing
from regbench.report.wording import SPREADS

GROUP = "Quoted only"


def section(matrix: ScoreMatrix, ranked: bool) -> Section:
    """Build the quoted rows, whose cells have the layers rerun, published and verdict."""

    def entry(row: QuotedRow, dataset: str) -> Entry:
        figure = row.figures.get(dataset)
        return Entry(below=(Entry(str(figure or ""), tone="muted"), Entry()))

    columns = [*matrix.datasets, *([""] if ranked else [])]
    rows = [[Entry(row.label), *(entry(row, name) for name in columns)] for row in matrix.quoted]
    return Section(GROUP, rows)


def records(matrix: ScoreMatrix) -> list[Record]:
    """Return a record for each quoted figure, without the fields that only a rerun has."""
    assert matrix.paper is not None
    shared = {"paper": matrix.paper.name, "table": matrix.table, "group": GROUP, "state": "quoted"}
    return [
        {**shared, "label": row.label, "dataset": dataset, "metric": matrix.metric}
        | {"published": figure.mean, "notes": _provenance(matrix, matrix.paper.origins[row.row])}
        for row in matrix.quoted
        for dataset, figure in row.figures.items()
    ]


def notes(matrix: ScoreMatrix) -> list[str]:
    """Say where each row's figures come from. Rows of one source share a note."""
    origins = matrix.paper.origins if matrix.paper else {}
    labels = {
        row.paper_row: row.label
        for row in matrix.rows
        if any(score.published for score in row.scores.values())
    }
    labels |= {row.row: row.label for row in matrix.quoted if row.figures}
    sources: dict[str, list[str]] = {}
    for row in filter(labels.__contains__, origins):
        sources.setdefault(_provenance(matrix, origins[row]), []).append(labels[row])
    found: list[str] = [Citation(f"{listing(names)}: {text}") for text, names in sources.items()]
    if any(row.figures for row in matrix.quoted):
        found.append("A row that is only quoted enters no test, rank or emphasis.")
    if matrix.paper and (board := matrix.paper.leaderboard) and board.remark:
        found.append(board.remark)
    return found


def _provenance(matrix: ScoreMatrix, origin: Provenance) -> str:
    hand = "are first-hand" if origin.first_hand else "are second-hand"
    splits = "use our splits" if origin.same_splits else "are not known to use our splits"
    if others := [matrix.datasets[name] for name in origin.except_on if name in matrix.datasets]:
        splits += f" except on {', '.join(others)}"
    spread = f" Their ± is {SPREADS[origin.spread]}." if origin.spread else ""
    return f"{origin.source.rstrip('.')}. The figures {hand}, and {splits}.{spread}"
