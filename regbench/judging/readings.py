"""One metric of one stored result, and its verdict against the published figure."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Literal

from regbench.cells.lookup import Answer
from regbench.core.cell import Cell
from regbench.core.choices import FOLDS, Metric
from regbench.core.results import FoldResult, Scores
from regbench.papers.published import Published
from regbench.scoring.margins import Margin, is_nll

Flaw = Literal["not run", "stale", "damaged", "failed", "smoke", "incomplete", "no density"]
Verdict = (
    Literal["reproduced", "better", "worse", "uninformative"]
    | Literal["erratum", "known gap", "reduced budget", "not published"]
    | Flaw
)


@dataclass(frozen=True)
class Reading:
    answer: Answer
    metric: Metric
    output: str | None = None
    published: Published | None = None
    folds: int = FOLDS
    """Only the first so many folds are read, and all of them are needed."""

    @property
    def cell(self) -> Cell:
        """As asked for. The stored one may have another budget."""
        return self.answer.cell

    @cached_property
    def done(self) -> list[FoldResult]:
        experiment = self.answer.experiment
        return [r for r in experiment.done if r.fold < self.folds] if experiment else []

    @cached_property
    def failed(self) -> list[FoldResult]:
        experiment = self.answer.experiment
        return [r for r in experiment.failed if r.fold < self.folds] if experiment else []

    @cached_property
    def scores(self) -> dict[int, Scores]:
        """By fold number."""
        outputs = ((result, self.output or next(iter(result.scores))) for result in self.done)
        return {
            result.fold: result.scores[name] for result, name in outputs if name in result.scores
        }

    @cached_property
    def values(self) -> dict[int, float]:
        """The metric by fold number, whatever the result's flaws."""
        values = {fold: getattr(scores, self.metric) for fold, scores in self.scores.items()}
        return {fold: value for fold, value in values.items() if value is not None}

    @property
    def budget(self) -> str | None:
        return self.answer.experiment.cell.budget if self.answer.experiment else None

    @property
    def source(self) -> Literal["reference", "local"] | None:
        if self.answer.experiment is None:
            return None
        return "reference" if self.answer.from_reference else "local"

    @property
    def reduced(self) -> bool:
        return self.budget == "lean"

    @property
    def from_residuals(self) -> bool:
        """The metric is of a distribution that the model itself does not give."""
        return self.metric != "rmse" and any(s.from_residuals for s in self.scores.values())

    @cached_property
    def flaw(self) -> Flaw | None:
        """Why this is not a full, current result."""
        if self.answer.state in ("stale", "damaged"):
            return self.answer.state
        if self.failed:
            return "failed"
        if not self.scores:
            return "not run"
        if is_nll(self.metric) and not self.values:
            return "no density"
        if self.budget == "smoke":
            return "smoke"
        return "incomplete" if len(self.values) < self.folds else None

    @property
    def has_figure(self) -> bool:
        """Its mean may be shown, though perhaps only with a warning."""
        return self.flaw in (None, "smoke", "incomplete")

    @property
    def mean(self) -> float:
        return fmean(self.values.values())

    @property
    def margin(self) -> Margin | None:
        """Against the paper, where there is a full result and a figure."""
        if self.flaw or self.published is None:
            return None
        return Margin(self.mean, self.published.best.mean, self.published.tolerance)

    @cached_property
    def verdict(self) -> Verdict:
        if self.published is None or self.margin is None:
            return self.flaw or "not published"
        if self.published.excuse:
            return self.published.excuse
        if self.reduced:
            return "reduced budget"
        if (side := self.margin.side) != "within":
            return side
        return "uninformative" if self.published.coarse else "reproduced"
