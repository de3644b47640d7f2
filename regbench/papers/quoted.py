"""Rows that have printed figures and no rerun. They enter no test, rank or emphasis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from regbench.papers.figure import Figure
from regbench.papers.paper import Paper
from regbench.protocols import find_protocol


@dataclass(frozen=True)
class QuotedRow:
    row: str
    label: str
    figures: Mapping[str, Figure]
    """The figure for each dataset."""


def quoted_rows(paper: Paper, metric: str, datasets: Sequence[str]) -> list[QuotedRow]:
    """List all the paper's quoted rows, so that its tables line up, with this metric's figures."""
    lines = []
    for row, origin in paper.origins.items():
        figures = {
            name: Figure.parse(text, metric, origin.spread or layout.spread, _folds(paper, name))
            for table, layout in paper.tables.items()
            for name in (datasets if layout.metric == metric and row in layout.quoted else ())
            if (text := paper.printed(table, row, name))
        }
        if row not in paper.rows:
            lines.append(QuotedRow(row, origin.label or row, figures))
    return lines


def _folds(paper: Paper, dataset: str) -> int:
    return find_protocol(paper.protocol_on(dataset)).count
