"""One part of the report: a paper, or the user's own selection."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from regbench.analysis.matrix import ScoreMatrix, ScoreRow, on_like_data
from regbench.analysis.ranking import Ranking
from regbench.papers.published import quantity
from regbench.report.conclusions import ClaimRow, claim_rows, on_claims, on_figures, on_leader
from regbench.report.figures.agreement import agreement
from regbench.report.figures.calibration import METRIC, calibration
from regbench.report.figures.canvas import Drawing
from regbench.report.figures.cost import cost
from regbench.report.figures.plot_data import NothingToDraw, PlotData
from regbench.report.figures.ranks import ranks
from regbench.report.leaderboard import leaderboard
from regbench.report.table import Table
from regbench.report.tables.cautions import data_warnings, dropped_columns
from regbench.report.tables.claims import ClaimCard
from regbench.report.tables.comparison import Comparison
from regbench.report.tables.footnotes import MEANINGS, marks_in_use
from regbench.report.tables.scores import ScoreTable
from regbench.report.wording import tally


@dataclass(frozen=True)
class ReportSection:
    """The tables of one paper or selection, of which the first is the main one."""

    title: str
    citation: str
    tables: Sequence[ScoreTable]
    own_labels: Sequence[str] = ()

    @property
    def matrices(self) -> list[ScoreMatrix]:
        return [table.matrix for table in self.tables]

    @property
    def name(self) -> str:
        """The short name by which the contents list it."""
        paper = self.matrices[0].paper
        return paper.name if paper else self.title

    def verdicts(self, raced: bool = False) -> dict[str, int]:
        """Count the verdicts on published results. One that several tables print counts once."""
        verdicts = {
            (row.paper_row, dataset, quantity(matrix.metric)): score.verdict
            for matrix in self.matrices
            for row in matrix.rows
            for dataset, score in row.scores.items()
            if score.published and score.raced == raced
        }
        return tally(verdicts.values())

    def claims(self) -> list[ClaimCard]:
        return [row.card for row in self.claim_rows]

    @cached_property
    def claim_rows(self) -> list[ClaimRow]:
        return claim_rows(self.matrices)

    @property
    def claimed_datasets(self) -> list[str]:
        """The labels of the datasets that some claim is ruled on, in the tables' order."""
        labels = dict.fromkeys(x for matrix in self.matrices for x in matrix.datasets.values())
        return [x for x in labels if any(x in row.outcomes for row in self.claim_rows)]

    def conclusions(self) -> list[str]:
        """Say in a few sentences what was found."""
        verdicts = Counter(self.verdicts()) + Counter(self.verdicts(raced=True))
        leader = on_leader(self._plot_data(self._overviews[0]))
        return [*on_figures(verdicts), *on_claims(self.claim_rows), *leader]

    def meanings(self) -> dict[str, str]:
        """Explain the marks that its tables use."""
        used = {mark for matrix in self.matrices for mark in marks_in_use(matrix)}
        return {mark: meaning for mark, meaning in MEANINGS.items() if mark in used}

    def warnings(self) -> list[str]:
        """List the warnings about the data, such as leaks, that bear on any of its tables."""
        return list(dict.fromkeys(x for each in self.matrices for x in data_warnings(each)))

    def dropped_columns(self) -> list[str]:
        return list(dict.fromkeys(x for each in self.matrices for x in dropped_columns(each)))

    def comparisons(self) -> Iterator[Table]:
        """Set the user's best model against the others, once for each protocol."""
        firsts = {each.matrix.protocol.name: each for each in reversed(self.tables)}
        for each in firsts.values():
            if not each.matrix.paper and Ranking.of(each.matrix).mean_ranks:
                yield Comparison.of_best(each.named_matrix, each.commands).tests_table()

    def leaderboards(self) -> Iterator[Table]:
        for matrix in self._overviews:
            if board := leaderboard(self._plot_data(matrix), matrix.protocol.name):
                yield board

    def agreement(self, matrix: ScoreMatrix) -> Drawing | None:
        if matrix.paper is None:
            return None
        return self._drawn(partial(agreement, ddof=matrix.paper.ddof), matrix)

    def figures(self) -> dict[str, Drawing]:
        """Draw the figures of the main table's overview, by kind."""
        matrix = self._overviews[0]
        drawings = {
            "ranks": self._drawn(ranks, matrix),
            "cost": None if matrix.measure.of_the_machine else self._drawn(cost, matrix),
            "calibration": self._drawn(calibration, _read_by(METRIC, matrix)),
        }
        return {kind: drawing for kind, drawing in drawings.items() if drawing}

    @cached_property
    def _overviews(self) -> list[ScoreMatrix]:
        """The first table of each protocol and score, with the models that later ones add."""
        overviews: dict[tuple[str, str], ScoreMatrix] = {}
        for matrix in self.matrices:
            kind = (matrix.protocol.name, quantity(matrix.metric))
            first = overviews.setdefault(kind, matrix)
            rows = list(first.rows)
            for row in _read_by(first.metric, matrix).rows if matrix is not first else []:
                shown = {n: each for n, each in row.scores.items() if n in first.datasets}
                if shown and _models(row).isdisjoint(x for each in rows for x in _models(each)):
                    rows.append(replace(row, scores=shown))
            overviews[kind] = replace(first, rows=on_like_data(rows))
        return list(overviews.values())

    def _plot_data(self, matrix: ScoreMatrix) -> PlotData:
        return PlotData.of(matrix, self.own_labels)

    def _drawn(self, kind: Callable[[PlotData], Drawing], matrix: ScoreMatrix) -> Drawing | None:
        try:
            return kind(self._plot_data(matrix))
        except NothingToDraw:
            return None


def _models(row: ScoreRow) -> set[str]:
    return {score.cell.model for score in row.scores.values()}


def _read_by(metric: str, matrix: ScoreMatrix) -> ScoreMatrix:
    """Read the same results by another metric, apart from any published figure."""
    rows = []
    for row in matrix.rows:
        scores = {n: replace(x, metric=metric, published=None) for n, x in row.scores.items()}
        rows.append(replace(row, scores=scores))
    return replace(matrix, metric=metric, rows=rows)
