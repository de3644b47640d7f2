"""Which cells of a sheet are bold or underlined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from regbench.analysis.cell_score import CellScore
from regbench.analysis.matrix import ScoreMatrix, ScoreRow, column
from regbench.scoring.intervals import Estimate

TOO_WIDE = 3
"""An interval over so many times as wide as the best's overlaps it only by being vague."""


@dataclass(frozen=True)
class Emphasis:
    matrix: ScoreMatrix
    estimate: Callable[[CellScore], Estimate]
    """As the table prints it."""

    @property
    def key(self) -> dict[Literal["bold", "underline"], str]:
        if self.matrix.style.emphasis == "none":
            return {}
        grouped = len(self.matrix.groups) > 1
        best = "the best of its group" if grouped else "the best"
        withheld = ""
        if any(score.pending for score in self.matrix.scores):
            withheld = ". There is no emphasis where a rival lacks a full result"
        if self.matrix.style.emphasis == "best":
            return {"bold": f"{best} on the dataset{withheld}"}
        rule = "its 95% interval overlaps that of"
        if self._narrows_an_interval():
            withheld += f". An interval over {TOO_WIDE} times as wide as the best's earns none"
        if grouped:
            return {"bold": f"{rule} {best}", "underline": f"{rule} the best overall{withheld}"}
        return {"bold": f"{rule} {best}{withheld}"}

    def is_bold(self, row: ScoreRow, dataset: str, decimals: int) -> bool:
        return self._leads(row.scores[dataset], self.matrix.groups[row.group], dataset, decimals)

    def is_underlined(self, row: ScoreRow, dataset: str, decimals: int) -> bool:
        overall = self.matrix.style.emphasis == "overlap" and len(self.matrix.groups) > 1
        return overall and self._leads(row.scores[dataset], self.matrix.rows, dataset, decimals)

    def _leads(
        self, score: CellScore, rows: Sequence[ScoreRow], dataset: str, decimals: int
    ) -> bool:
        best = _best(column(rows, dataset))
        if score.flaw or best is None or self.matrix.style.emphasis == "none":
            return False
        if self.matrix.style.emphasis == "best":
            loss = self.matrix.measure.loss
            return loss(round(score.mean, decimals)) <= loss(round(best.mean, decimals))
        return self._overlaps(score, best) and not self._overlaps_by_width(score, best)

    def _overlaps(self, score: CellScore, best: CellScore) -> bool:
        return abs(score.mean - best.mean) <= self._reach(score) + self._reach(best)

    def _overlaps_by_width(self, score: CellScore, best: CellScore) -> bool:
        """Its interval is too wide, and one as wide as the best's would not overlap that."""
        if best.one_per_test_set:
            return False
        too_wide = self._reach(score) > TOO_WIDE * self._reach(best)
        too_far = abs(score.mean - best.mean) > 2 * self._reach(best)
        return too_wide and too_far and self._overlaps(score, best)

    def _narrows_an_interval(self) -> bool:
        return any(
            self._overlaps_by_width(score, best)
            for rows in (self.matrix.rows, *self.matrix.groups.values())
            for dataset in self.matrix.datasets
            if (best := _best(column(rows, dataset)))
            for score in column(rows, dataset)
            if not score.flaw
        )

    def _reach(self, score: CellScore) -> float:
        return 0.0 if score.one_per_test_set else self.estimate(score).width("interval")


def _best(scores: Sequence[CellScore]) -> CellScore | None:
    """It takes two full results, and no cell that might yet turn out to be the best."""
    full = [score for score in scores if not score.flaw]
    if len(full) < 2 or any(score.pending for score in scores):
        return None
    return min(full, key=lambda score: score.loss)
