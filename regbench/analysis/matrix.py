"""The content of a table of scores: a reading for each model and dataset."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from regbench.analysis.alignment import aligned
from regbench.analysis.cell_score import CellScore, under_seeds
from regbench.analysis.claims import RuledClaim
from regbench.core.cell import Cell
from regbench.papers.paper import Paper
from regbench.papers.quoted import QuotedLine
from regbench.papers.schema import Style
from regbench.protocols import Protocol, find_protocol
from regbench.results.lookup import Results
from regbench.scoring.metrics import METRICS, Metric


@dataclass(frozen=True)
class ScoreRow:
    """One model across the datasets."""

    label: str
    group: str
    scores: Mapping[str, CellScore]
    paper_row: str | None = None
    """Its id in the paper's file."""
    added: bool = False
    """The paper's file adds it to the paper's own rows."""


@dataclass(frozen=True)
class Entrant:
    """A row that the user asks for, as opposed to one in a paper's file."""

    label: str
    cells: Mapping[str, Cell]
    """By dataset."""
    output: str | None = None
    group: str | None = None
    seeds: Sequence[int] = (0,)

    def on(self, datasets: Collection[str]) -> "Entrant":
        cells = {name: cell for name, cell in self.cells.items() if name in datasets}
        return replace(self, cells=cells)

    def row(self, results: Results, metric: str, group: str) -> ScoreRow:
        scores = {
            name: CellScore(under_seeds(results, cell, self.seeds), metric, self.output)
            for name, cell in self.cells.items()
        }
        return ScoreRow(self.label, group, scores)


@dataclass(frozen=True)
class ScoreMatrix:
    title: str
    protocol: Protocol
    metric: str
    style: Style
    datasets: Mapping[str, str]
    """Their labels."""
    rows: Sequence[ScoreRow]
    """As `on_like_data` leaves them."""
    paper: Paper | None = None
    table: str | None = None
    claims: Sequence[RuledClaim] = ()
    quoted: Sequence[QuotedLine] = ()

    @property
    def measure(self) -> Metric:
        return METRICS[self.metric]

    @property
    def scores(self) -> Iterator[CellScore]:
        return (score for row in self.rows for score in row.scores.values())

    @cached_property
    def all_shipped(self) -> bool:
        """Every figure is from the reference results."""
        return {each.from_reference for each in self.scores if each.has_figure} == {True}

    @property
    def groups(self) -> dict[str, list[ScoreRow]]:
        groups: dict[str, list[ScoreRow]] = {}
        for row in self.rows:
            groups.setdefault(row.group, []).append(row)
        return groups

    def sits_out(self, row: ScoreRow) -> bool:
        """Whether ranks do without it: a row not defined on a dataset would take that from all."""
        whole = [each for each in self.rows if len(each.scores) == len(self.datasets)]
        return len(row.scores) < len(self.datasets) and len(whole) > 1


def plain_matrix(entrants: Sequence[Entrant], results: Results, metric: str) -> ScoreMatrix:
    """Any models on any datasets, all under one protocol."""
    cells = [cell for entrant in entrants for cell in entrant.cells.values()]
    datasets = {name: name for entrant in entrants for name in entrant.cells}
    rows = on_like_data([each.row(results, metric, each.group or "") for each in entrants])
    style = Style(spread="se", emphasis="overlap")
    return ScoreMatrix("", find_protocol(cells[0].protocol), metric, style, datasets, rows)


def on_like_data(rows: Sequence[ScoreRow]) -> list[ScoreRow]:
    """With every column `aligned`."""
    datasets = dict.fromkeys(name for row in rows for name in row.scores)
    columns = {name: iter(aligned(column(rows, name))) for name in datasets}
    return [replace(row, scores={name: next(columns[name]) for name in row.scores}) for row in rows]


def column(rows: Sequence[ScoreRow], dataset: str) -> list[CellScore]:
    return [row.scores[dataset] for row in rows if dataset in row.scores]
