"""Several metrics side by side, as the column groups of one table."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from regbench.analysis.matrix import ScoreMatrix
from regbench.report.table import Band, Entry, Section, Table
from regbench.report.tables.scores import ScoreTable
from regbench.scoring.metrics import Metric


def combinable(matrices: Sequence[ScoreMatrix]) -> list[list[ScoreMatrix]]:
    """Gather the matrices that differ in nothing but their metric."""
    gathered: list[list[ScoreMatrix]] = []
    for matrix in matrices:
        for others in gathered:
            if _frame(others[0]) == _frame(matrix) and all(
                x.metric != matrix.metric for x in others
            ):
                others.append(matrix)
                break
        else:
            gathered.append([matrix])
    return gathered


def combined(parts: Sequence[ScoreTable]) -> Table:
    """Join tables side by side. Each part must have all their matrices, as `together`."""
    unprinted = [part.table() for part in parts]
    tables = [table.as_printed() for table in unprinted]
    metrics, first = [part.matrix.measure for part in parts], tables[0]
    titles = [f"{metric.label} {_arrow(metric)}" for metric in metrics]
    header = _joined([table.header for table in tables])
    bands = [Band(title, len(first.header) - 1) for title in titles]
    if len(first.header) == 2:  # One dataset: it heads the metrics, and is not repeated under each.
        bands = [Band(header[1].text, len(titles))]
        header[1:] = [replace(x, text=title) for x, title in zip(header[1:], titles, strict=True)]
    sections = [
        Section(alike[0].title, list(map(_joined, zip(*(x.rows for x in alike), strict=True))))
        for alike in zip(*(table.sections for table in tables), strict=True)
    ]
    if any(x.flipped and y.below for x in unprinted for y in x.header):
        # A dataset's power of ten is part of its row's name, which the metrics then cannot share.
        header, bands = list(first.header), []
        sections = [Section(x, list(y.rows)) for x, y in zip(titles, tables, strict=True)]
    return replace(
        first,
        header=header,
        bands=bands,
        sections=sections,
        notes=_notes(tables, metrics),
        name=" ".join([first.name, *(metric.name for metric in metrics[1:])]),
        # The longest wording is the one that allows for cells without a full result.
        emphasis=max((table.emphasis for table in tables), key=lambda key: len(str(key))),
    )


def _frame(matrix: ScoreMatrix) -> object:
    style = matrix.style
    rows = [(row.label, row.group, row.paper_row) for row in matrix.rows]
    look = (style.spread, style.models_in, style.emphasis, style.show)
    return matrix.protocol.name, list(matrix.datasets), rows, look


def _arrow(metric: Metric) -> str:
    if isinstance(metric.best, str):
        return "↓" if metric.best == "lower" else "↑"
    return f"→ {metric.best:g}"


def _joined(rows: Sequence[Sequence[Entry]]) -> list[Entry]:
    """Join rows of one name into one."""
    return [rows[0][0], *chain.from_iterable(row[1:] for row in rows)]


def _notes(tables: Sequence[Table], metrics: Sequence[Metric]) -> list[str]:
    """Merge the tables' notes. One that holds for only some metrics names them."""
    notes = []
    for note in dict.fromkeys(note for table in tables for note in table.notes):
        owners = [m.label for m, table in zip(metrics, tables, strict=True) if note in table.notes]
        notes.append(note if len(owners) == len(tables) else f"{', '.join(owners)}. {note}")
    return notes
