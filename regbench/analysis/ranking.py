"""Ranks models over datasets, after Demšar (2006). Every command and plot uses this ranking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf, sqrt

import numpy as np

from regbench.analysis.matrix import ScoreMatrix
from regbench.core.arrays import Floats
from regbench.papers.methods import PublishedRow
from regbench.scoring.paired import ALPHA


@dataclass(frozen=True)
class Ranking:
    """Mean ranks over datasets, where rank 1 is the best and ties share their ranks.

    A row is known by its position in the matrix. Published rows are numbered on from there.
    """

    losses: Mapping[int, Sequence[float]]
    """The mean loss of each ranked row on each of `datasets`. Empty if too few can be ranked."""
    datasets: Sequence[str]
    unranked: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The matrix's other rows, each with the datasets on which it lacks a complete result."""
    published: Mapping[int, PublishedRow] = field(default_factory=dict)
    """Every published row by its position, whether or not it is ranked."""
    reruns: Mapping[int, int] = field(default_factory=dict)
    """The rows that rerun a published one, each with the position of the one that is ranked."""

    @classmethod
    def of(cls, matrix: ScoreMatrix) -> "Ranking":
        """Rank the rows that are complete on every dataset that two rows are complete on.

        A row that fails somewhere is left out, and the dataset stays: dropping it would flatter
        that row. A result on a reduced budget is complete.
        """
        published = dict(enumerate(matrix.published, start=len(matrix.rows)))
        originals = {row.rerun: position for position, row in published.items() if row.rerun}
        reruns = {
            position: originals[row.paper_row]
            for position, row in enumerate(matrix.rows)
            if row.paper_row in originals
        }
        rows = {n: row for n, row in _complete_losses(matrix).items() if n not in reruns}
        datasets = [n for n in matrix.datasets if sum(n in row for row in rows.values()) > 1]
        losses, unranked = {}, {}
        for position, row in rows.items():
            if not (lacking := [name for name in datasets if name not in row]):
                losses[position] = [row[name] for name in datasets]
            elif position not in published:
                unranked[position] = lacking
        enough = datasets and len(losses) > 1
        return cls(losses if enough else {}, datasets, unranked, published, reruns)

    @cached_property
    def mean_ranks(self) -> dict[int, float]:
        """The mean rank of each ranked row, best first."""
        means = self._ranks.mean(axis=1).tolist() if self.losses else []
        return dict(sorted(zip(self.losses, means, strict=True), key=lambda pair: pair[1]))

    @cached_property
    def p_value(self) -> float | None:
        """Friedman's p value for all models ranking alike. The test needs three models."""
        from scipy import stats  # Takes a second, which `table` and `check` must not pay.

        if len(self.losses) < 3:
            return None
        return float(stats.friedmanchisquare(*self._ranks).pvalue) if np.ptp(self._ranks) else 1.0

    @cached_property
    def critical_difference(self) -> float:
        """The least difference of mean ranks that Nemenyi's test tells apart."""
        from scipy import stats

        models, datasets = self._ranks.shape
        q = stats.studentized_range.ppf(1 - ALPHA, models, inf) / sqrt(2)
        return float(q * sqrt(models * (models + 1) / (6 * datasets)))

    @property
    def cliques(self) -> list[tuple[float, float]]:
        """The longest spans of mean ranks within which no two models are told apart."""
        ranks = list(self.mean_ranks.values())
        spans: list[tuple[float, float]] = []
        for position, low in enumerate(ranks):
            near = [rank for rank in ranks[position + 1 :] if rank - low < self.critical_difference]
            if near and (not spans or near[-1] > spans[-1][1]):
                spans.append((low, near[-1]))
        return spans

    @cached_property
    def _ranks(self) -> Floats:
        losses = np.array(list(self.losses.values()))
        better = (losses[None] < losses[:, None]).sum(axis=1)
        tied = (losses[None] == losses[:, None]).sum(axis=1)
        return np.asarray(better + (tied + 1) / 2)


def best_first(matrices: Sequence[ScoreMatrix]) -> list[ScoreMatrix]:
    """Sort matrices with the same rows by the first one's mean ranks, within each group."""
    first = matrices[0]
    ranking, groups = Ranking.of(first), list(first.groups)

    def place(position: int) -> tuple[int, float]:
        rank = ranking.mean_ranks.get(ranking.reruns.get(position, position), inf)
        return groups.index(first.rows[position].group), rank

    order = sorted(range(len(first.rows)), key=place)
    return [replace(matrix, rows=[matrix.rows[n] for n in order]) for matrix in matrices]


def _complete_losses(matrix: ScoreMatrix) -> dict[int, dict[str, float]]:
    """Return each row's mean loss on the datasets where it has a complete result."""
    losses = {
        position: {name: score.loss for name, score in row.scores.items() if not score.flaw}
        for position, row in enumerate(matrix.rows)
    }
    for position, row in enumerate(matrix.published, start=len(matrix.rows)):
        losses[position] = {name: matrix.measure.loss(x) for name, x in row.scores.items()}
    return losses
