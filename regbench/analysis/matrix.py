"""The content of a table of scores: a score for each model and dataset."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from regbench.analysis.alignment import aligned
from regbench.analysis.cell_score import CellScore
from regbench.analysis.claims import RuledClaim
from regbench.papers.methods import PublishedRow
from regbench.papers.paper import Paper
from regbench.papers.quoted import QuotedRow
from regbench.papers.schema import Style
from regbench.protocols import Protocol
from regbench.scoring.metrics import METRICS, Metric


@dataclass(frozen=True)
class ScoreRow:
    """One model across the datasets."""

    label: str
    group: str
    scores: Mapping[str, CellScore]
    paper_row: str | None = None
    """The row's id in the paper's file."""
    added: bool = False
    """Whether the paper's file adds it to the paper's own rows."""


@dataclass(frozen=True)
class ScoreMatrix:
    title: str
    protocol: Protocol
    metric: str
    style: Style
    datasets: Mapping[str, str]
    """The label of each dataset, by its name."""
    rows: Sequence[ScoreRow]
    """The rows, with their columns aligned by `on_like_data`."""
    paper: Paper | None = None
    table: str | None = None
    claims: Sequence[RuledClaim] = ()
    quoted: Sequence[QuotedRow] = ()
    published: Sequence[PublishedRow] = ()
    """The methods that are ranked beside the rows, by their published scores."""

    @property
    def measure(self) -> Metric:
        return METRICS[self.metric]

    @property
    def scores(self) -> Iterator[CellScore]:
        return (score for row in self.rows for score in row.scores.values())

    @cached_property
    def all_shipped(self) -> bool:
        """Whether every figure is from the reference results."""
        return {each.from_reference for each in self.scores if each.has_figure} == {True}

    @property
    def groups(self) -> dict[str, list[ScoreRow]]:
        groups: dict[str, list[ScoreRow]] = {}
        for row in self.rows:
            groups.setdefault(row.group, []).append(row)
        return groups


def on_like_data(rows: Sequence[ScoreRow]) -> list[ScoreRow]:
    """Return the rows with every column `aligned`."""
    datasets = dict.fromkeys(name for row in rows for name in row.scores)
    columns = {name: iter(aligned(column(rows, name))) for name in datasets}
    return [replace(row, scores={name: next(columns[name]) for name in row.scores}) for row in rows]


def column(rows: Sequence[ScoreRow], dataset: str) -> list[CellScore]:
    return [row.scores[dataset] for row in rows if dataset in row.scores]
