"""Says which model is best, and how sure that is. `Ranking` decides who takes part, and where."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from regbench.analysis.cell_score import CellScore
from regbench.analysis.comparison import PairedComparison, with_holm
from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.analysis.ranking import Ranking
from regbench.analysis.ratings import Elo, improvabilities, win_rates
from regbench.core.arrays import Floats
from regbench.core.cell import Cell
from regbench.models.specs import registered
from regbench.papers.methods import PublishedRow

DATASETS_FOR_ELO = 5
"""The fewest datasets for Elo. Fewer are too few to resample, so paired tests are used."""

ANCHOR = "rf"
"""The model that is rated 1000, where it takes part with its defaults."""


@dataclass(frozen=True)
class Standing:
    """One model's row on a leaderboard."""

    position: int
    """The model's position in the ranking's rows."""
    row: ScoreRow | PublishedRow
    """The model's results, on the ranked datasets alone."""
    place: int
    """One more than the number of models with a better mean rank."""
    mean_rank: float
    win_rate: float
    improvability: float | None
    elo: float | None
    elo_interval: tuple[float, float] | None
    """The rating's interval, or None if all resamples agree and so say nothing of its error."""
    tests: Mapping[str, PairedComparison]
    """The paired comparison with the leader on each dataset, where folds are compared."""
    told_from_leader: bool | None
    """Whether a test tells it from the leader. None for the leader, and if there is no test."""

    @property
    def means(self) -> Mapping[str, float]:
        if isinstance(self.row, PublishedRow):
            return self.row.scores
        return {name: score.mean for name, score in self.row.scores.items()}

    @property
    def seconds(self) -> float | None:
        """The time of one fold's fit with its tuning, averaged over the datasets."""
        if isinstance(self.row, PublishedRow):
            times = self.row.seconds
            return fmean(times[n] for n in self.means) if self.means.keys() <= set(times) else None
        if self.source == "imported":
            return None
        return fmean(map(seconds_per_fold, self.row.scores.values()))

    @property
    def source(self) -> str:
        """`local`, `reference`, `mixed`, `imported`, or whoever published the scores."""
        if isinstance(self.row, PublishedRow):
            return self.row.source
        if any(score.imported for score in self.row.scores.values()):
            return "imported"
        shipped = {x.from_reference for each in self.row.scores.values() for x in each.lookups}
        if len(shipped) > 1:
            return "mixed"
        return "reference" if shipped.pop() else "local"

    @property
    def folds_won(self) -> tuple[int, int] | None:
        """The folds on which it beats the leader, and all the folds that the two share."""
        if not (tests := self.tests.values()):
            return None
        return sum(each.won for each in tests), sum(len(each.folds) for each in tests)


@dataclass(frozen=True)
class Leaderboard:
    matrix: ScoreMatrix

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking.of(self.matrix)

    @property
    def rows(self) -> list[ScoreRow | PublishedRow]:
        """Every row, ranked or not, at its position in the ranking."""
        return [*self.matrix.rows, *self.matrix.published]

    @property
    def rated(self) -> bool:
        return len(self.ranking.datasets) >= DATASETS_FOR_ELO

    @cached_property
    def elo(self) -> Elo | None:
        if not self.rated:
            return None
        anchor = None if self.anchor is None else self._order.index(self.anchor)
        return Elo.of(self._losses, anchor)

    @cached_property
    def anchor(self) -> int | None:
        """The position of the default random forest, if it is ranked."""
        return next((n for n in self.ranking.losses if _is_anchor(self._ranked_rows[n])), None)

    @cached_property
    def standings(self) -> list[Standing]:
        """The ranked models, best first. Empty if fewer than two can be ranked."""
        if not (ranks := self.ranking.mean_ranks):
            return []
        measure, rates = self.matrix.measure, win_rates(self._losses)
        is_error = measure.relative and measure.best == "lower"
        savings = improvabilities(self._losses) if is_error else None
        return [
            Standing(
                position,
                self._ranked_rows[position],
                place=1 + sum(other < rank for other in ranks.values()),
                mean_rank=rank,
                win_rate=float(rates[line]),
                improvability=None if savings is None else float(savings[line]),
                elo=float(self.elo.ratings[line]) if self.elo else None,
                elo_interval=self._interval(line),
                tests=self._against_leader.get(position, {}),
                told_from_leader=self._told_from_leader(position),
            )
            for line, (position, rank) in enumerate(ranks.items())
        ]

    def by_dataset(self) -> list["Leaderboard"]:
        """Split it into a leaderboard for each dataset on which two results are complete."""
        return [
            replace(self, matrix=replace(self.matrix, datasets={name: self.matrix.datasets[name]}))
            for name in self.ranking.datasets
        ]

    @property
    def _order(self) -> list[int]:
        return list(self.ranking.mean_ranks)

    @cached_property
    def _losses(self) -> Floats:
        return np.array([self.ranking.losses[position] for position in self._order], dtype=float)

    @cached_property
    def _ranked_rows(self) -> dict[int, ScoreRow | PublishedRow]:
        return {n: _on(self.rows[n], self.ranking.datasets) for n in self._order}

    def _interval(self, line: int) -> tuple[float, float] | None:
        if self.elo is None:
            return None
        low, high = float(self.elo.low[line]), float(self.elo.high[line])
        return (low, high) if high - low > 1 else None

    @cached_property
    def _against_leader(self) -> dict[int, dict[str, PairedComparison]]:
        """Compare each model's folds with the leader's, unless a test over datasets stands in.

        These same scores chose the leader, so Holm's family is every pair of models.
        """
        if self.rated and self.matrix.protocol.test:
            return {}
        rows = {n: row for n, row in self._ranked_rows.items() if isinstance(row, ScoreRow)}
        pairs = [(*pair, name) for pair in combinations(rows, 2) for name in self.ranking.datasets]
        family = [PairedComparison(rows[b].scores[x], rows[a].scores[x]) for a, b, x in pairs]
        tests: dict[int, dict[str, PairedComparison]] = {}
        for (ahead, behind, dataset), test in zip(pairs, with_holm(family), strict=True):
            if ahead == self._order[0]:
                tests.setdefault(behind, {})[dataset] = test
        return tests

    def _told_from_leader(self, position: int) -> bool | None:
        ranks, leader = self.ranking.mean_ranks, self._order[0]
        if position == leader:
            return None
        if self.rated:
            return ranks[position] - ranks[leader] >= self.ranking.critical_difference
        tests = self._against_leader.get(position, {}).values()
        outcomes = {each.outcome for each in tests if not each.why_untested}
        return outcomes != {"undecided"} if outcomes else None


def seconds_per_fold(score: CellScore) -> float:
    """Return the mean CPU time of a fold. That misses a GPU's work, which is timed by the clock."""
    return fmean(fold.fit_seconds if fold.on_gpu else fold.cpu_seconds for fold in score.done)


def _on(row: ScoreRow | PublishedRow, datasets: Sequence[str]) -> ScoreRow | PublishedRow:
    """Return the row with its scores on these datasets alone."""
    scores: Any = {name: row.scores[name] for name in datasets}
    return replace(row, scores=scores)


def _is_anchor(row: ScoreRow | PublishedRow) -> bool:
    if isinstance(row, PublishedRow):
        return row.model == ANCHOR
    cells = (stored.cell for score in row.scores.values() for stored in score.cell_results)
    return all(cell.variant == ANCHOR and cell.search == Cell.search for cell in cells)


def is_users(row: ScoreRow | PublishedRow, matrix: ScoreMatrix) -> bool:
    """Whether the row is the user's own model, or one that they added to a paper's."""
    if isinstance(row, PublishedRow):
        return False
    if matrix.paper and row.paper_row is None:
        return True
    return any(score.cell.model not in registered() for score in row.scores.values())
