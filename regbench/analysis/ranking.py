"""Ranks models over datasets, after Demšar (2006). Every command and plot uses this ranking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf, sqrt

import numpy as np

from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.core.arrays import Floats
from regbench.scoring.paired import ALPHA


@dataclass(frozen=True)
class Ranking:
    """Rows are known by their position in the matrix. Rank 1 is the best, and ties share ranks."""

    losses: Mapping[int, Sequence[float]]
    """The mean loss of each ranked row on each of `datasets`. Empty if too few can be ranked."""
    datasets: Sequence[str]
    unranked: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The other rows, each with the datasets on which it lacks a complete result."""

    @classmethod
    def of(cls, matrix: ScoreMatrix) -> "Ranking":
        """Rank the rows that are complete on every dataset that two rows are complete on.

        A row that fails somewhere is left out, and the dataset stays: dropping it would flatter
        that row. A result on a reduced budget is complete.
        """
        rows = matrix.rows
        datasets = [n for n in matrix.datasets if sum(_complete(row, n) for row in rows) > 1]
        losses, unranked = {}, {}
        for position, row in enumerate(rows):
            if lacking := [name for name in datasets if not _complete(row, name)]:
                unranked[position] = lacking
            else:
                losses[position] = [row.scores[name].loss for name in datasets]
        return cls(losses if datasets and len(losses) > 1 else {}, datasets, unranked)

    @cached_property
    def mean_ranks(self) -> dict[int, float]:
        """The mean rank of each ranked row, best first."""
        means = self._ranks.mean(axis=1).tolist() if self.losses else []
        return dict(sorted(zip(self.losses, means, strict=True), key=lambda pair: pair[1]))

    def wins(self, position: int) -> int:
        """Count the datasets on which no other ranked row is better."""
        best = np.min(list(self.losses.values()), axis=0)
        return int(np.sum(self.losses[position] == best))

    @cached_property
    def p_value(self) -> float | None:
        """Friedman's p value for all models ranking alike. The test needs three models."""
        from scipy import stats  # Takes a second, which `table` and `check` must not pay.

        if len(self.losses) < 3:
            return None
        return float(stats.friedmanchisquare(*self._ranks).pvalue) if np.ptp(self._ranks) else 1.0

    @cached_property
    def critical_difference(self) -> float:
        """Nemenyi's test does not tell mean ranks apart that are closer than this."""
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
    ranks, groups = Ranking.of(first).mean_ranks, list(first.groups)
    order = sorted(
        range(len(first.rows)), key=lambda n: (groups.index(first.rows[n].group), ranks.get(n, inf))
    )
    return [replace(matrix, rows=[matrix.rows[n] for n in order]) for matrix in matrices]


def _complete(row: ScoreRow, dataset: str) -> bool:
    return dataset in row.scores and not row.scores[dataset].flaw
