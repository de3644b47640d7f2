"""Which cells of a table are bold or underlined."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from regbench.analysis.cell_score import CellScore
from regbench.analysis.comparison import PairedComparison
from regbench.analysis.matrix import ScoreMatrix, ScoreRow, column
from regbench.papers.schema import EmphasisRule
from regbench.scoring.intervals import Estimate
from regbench.scoring.paired import ALPHA

TOO_WIDE = 3
"""How many times as wide as the best's an interval may be before its overlap means nothing."""


@dataclass(frozen=True)
class Emphasis:
    matrix: ScoreMatrix
    estimate: Callable[[CellScore], Estimate]
    """The estimate that the table prints for a score."""
    rule: EmphasisRule

    @property
    def key(self) -> dict[Literal["bold", "underline"], str]:
        """What bold and underlined cells mean."""
        if self.rule == "none" or len(self.matrix.rows) < 2:
            return {}
        grouped = len(self._groups) > 1
        best = "the best of its group" if grouped else "the best"
        withheld = ""
        if any(score.pending for score in self.matrix.scores):
            withheld = ". Nothing is emphasised on a dataset where a rival lacks a full result"
        if self.rule == "best" or (self.rule == "tested" and not self.matrix.protocol.test):
            return {"bold": f"the mean is {best} on the dataset{withheld}"}
        if self._narrows_an_interval():
            withheld += (
                f". A score is not emphasised merely because its interval is over {TOO_WIDE} "
                "times as wide as the best's"
            )
        if self.rule == "tested":
            test = f"a paired test at {ALPHA:.0%}, not adjusted for multiple tests"
            rule = "no model is significantly better than this one or than any ahead of it"
            return {"bold": f"{rule}, by {test}{withheld}"}
        rule = "its 95% interval overlaps that of"
        if grouped:
            return {"bold": f"{rule} {best}", "underline": f"{rule} the best overall{withheld}"}
        return {"bold": f"{rule} {best}{withheld}"}

    def is_bold(self, row: ScoreRow, dataset: str, decimals: int) -> bool:
        rivals = self.matrix.rows if self.rule == "tested" else self._groups[row.group]
        return self._leads(row.scores[dataset], column(rivals, dataset), decimals)

    def is_underlined(self, row: ScoreRow, dataset: str, decimals: int) -> bool:
        if self.rule != "overlap" or len(self._groups) == 1:
            return False
        return self._leads(row.scores[dataset], column(self.matrix.rows, dataset), decimals)

    @cached_property
    def _groups(self) -> Mapping[str, Sequence[ScoreRow]]:
        """The rows among which a cell can lead. regbench's own rule takes no account of groups."""
        return {"": self.matrix.rows} if self.rule == "tested" else self.matrix.groups

    def _leads(self, score: CellScore, rivals: Sequence[CellScore], decimals: int) -> bool:
        best = _best(rivals)
        if score.flaw or best is None or self.rule == "none":
            return False
        if self.rule == "best" or (
            self.rule == "tested" and PairedComparison(score, best).why_untested
        ):
            loss = self.matrix.measure.loss
            return loss(round(score.mean, decimals)) <= loss(round(best.mean, decimals))
        if self._is_too_vague(score, best):
            return False
        if self.rule == "overlap":
            return self._overlaps(score, best)
        if score.one_per_test_set and not self._overlaps(score, best):
            return False
        # A noisy score must not be bold where a better and steadier one is not.
        as_good = (each for each in rivals if not each.flaw and each.loss <= score.loss)
        return not any(_is_beaten(each, rivals) for each in as_good)

    def _overlaps(self, score: CellScore, best: CellScore) -> bool:
        return abs(score.mean - best.mean) <= self._reach(score) + self._reach(best)

    def _is_too_vague(self, score: CellScore, best: CellScore) -> bool:
        """Say whether its interval is too wide, and one as wide as the best's would not overlap."""
        if best.one_per_test_set:
            return False
        too_wide = self._reach(score) > TOO_WIDE * self._reach(best)
        return too_wide and abs(score.mean - best.mean) > 2 * self._reach(best)

    def _narrows_an_interval(self) -> bool:
        """Say whether some cell has no emphasis only because it is too vague."""
        for rows in (self.matrix.rows, *self._groups.values()):
            for dataset in self.matrix.datasets:
                scores = column(rows, dataset)
                if (best := _best(scores)) is None:
                    continue
                for score in (x for x in scores if not x.flaw and self._is_too_vague(x, best)):
                    if self.rule == "tested" and not _is_beaten(score, scores):
                        return True
                    if self.rule == "overlap" and self._overlaps(score, best):
                        return True
        return False

    def _reach(self, score: CellScore) -> float:
        return 0.0 if score.one_per_test_set else self.estimate(score).width("interval")


def _is_beaten(score: CellScore, rivals: Sequence[CellScore]) -> bool:
    """Say whether any rival is significantly better.

    No adjustment is made, so that a cell which any other table calls worse is never bold.
    """
    full = sorted((x for x in rivals if not x.flaw and x is not score), key=lambda x: x.loss)
    pairs = (PairedComparison(score, rival) for rival in full)
    return any(not pair.why_untested and pair.outcome_alone == "worse" for pair in pairs)


def _best(scores: Sequence[CellScore]) -> CellScore | None:
    """Return the best of two full results or more, unless another cell might yet beat it."""
    full = [score for score in scores if not score.flaw]
    if len(full) < 2 or any(score.pending for score in scores):
        return None
    return min(full, key=lambda score: score.loss)
