"""Pass or fail for each result: against the paper where that is fair, else an earlier run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from regbench.cells.lookup import Answer, Results
from regbench.core.cell import Cell
from regbench.core.choices import FOLDS, Metric
from regbench.judging.readings import Reading
from regbench.judging.sheet import Rerun
from regbench.models.external import stored_name
from regbench.papers.published import quantity
from regbench.scoring.margins import Margin, regression

Basis = Literal["paper", "earlier", "not judged", "unusable"]
"""What a result was set against. An unusable one fails without that."""


@dataclass(frozen=True)
class Judgement:
    name: str
    reading: Reading
    basis: Basis
    outcome: str
    margin: Margin | None = None
    reason: str = ""

    @property
    def passed(self) -> bool:
        return self.basis != "unusable" and (self.margin is None or self.margin.side == "within")


@dataclass(frozen=True)
class Gatekeeper:
    results: Results
    earlier: Results
    regression_only: bool = False
    """Every result is set against `earlier`, which must then have it."""
    folds: int = FOLDS
    tolerance: float | None = None
    """For regressions. It never widens the margin around a published figure."""

    def judge_paper(
        self, rerun: Rerun, places: Sequence[tuple[str, str, str]], metrics: Sequence[Metric] = ()
    ) -> Iterator[Judgement]:
        """Once for each experiment, however many of the tables print it."""
        seen = set()
        for table, row, dataset in places:
            for metric in metrics or [rerun.paper.tables[table].metric]:
                if (experiment := (row, dataset, quantity(metric))) not in seen:
                    seen.add(experiment)
                    reading = rerun.reading(table, row, dataset, metric)
                    yield self._judge(f"{row} on {dataset}", reading, rerun)

    def judge_cell(self, answer: Answer, metrics: Sequence[Metric]) -> list[Judgement]:
        """Every output and metric; a result that is unusable fails once."""
        outputs = answer.experiment.outputs if answer.experiment else []
        judgements = [
            self._judge(
                f"{answer.cell} ({output})" if len(outputs) > 1 else str(answer.cell),
                Reading(answer, metric, output),
            )
            for output in outputs or [""]
            for metric in metrics
        ]
        return judgements[:1] if all(j.basis == "unusable" for j in judgements) else judgements

    def _judge(self, name: str, reading: Reading, rerun: Rerun | None = None) -> Judgement:
        reading = replace(reading, folds=self.folds)
        if reading.flaw == "no density" and (self.regression_only or not reading.published):
            return self._without_density(name, reading)
        if reading.flaw:
            outcome, reason = self._fault(reading, rerun)
            return Judgement(name, reading, "unusable", outcome, reason=reason)
        fair = reading.verdict in ("reproduced", "uninformative", "better", "worse")
        if fair and not self.regression_only:
            return Judgement(name, reading, "paper", reading.verdict, reading.margin)
        return self._regression(name, reading)

    def _regression(self, name: str, reading: Reading) -> Judgement:
        earlier = self._earlier(reading)
        why = "" if self.regression_only else reading.verdict
        if len(earlier.values) < self.folds:
            if not self.regression_only:
                return Judgement(name, reading, "not judged", "no earlier result", reason=why)
            lack = f"{len(earlier.values)} of {self.folds} folds at this budget on this data"
            return Judgement(name, reading, "unusable", "no earlier result", reason=lack)
        if earlier.done == reading.done:
            return Judgement(name, reading, "not judged", "compared with itself", reason=why)
        margin = regression(reading.metric, reading.values, earlier.values, self.tolerance)
        outcome = "unchanged" if margin.side == "within" else margin.side
        return Judgement(name, reading, "earlier", outcome, margin, why)

    def _without_density(self, name: str, reading: Reading) -> Judgement:
        if self._earlier(reading).values:
            reason = "the earlier result has an NLL"
            return Judgement(name, reading, "unusable", "no density", reason=reason)
        return Judgement(name, reading, "not judged", "no density")

    def _earlier(self, reading: Reading) -> Reading:
        """The same cell at the same budget on the same data.

        It may be stale: a model that has changed since is just what the test is for.
        """
        ours = reading.answer.experiment
        assert ours is not None

        def pairs(answer: Answer) -> bool:
            theirs = answer.experiment
            return (
                theirs is not None
                and theirs.cell == ours.cell
                and theirs.fingerprint.dataset == ours.fingerprint.dataset
            )

        if not pairs(found := self.earlier.find(ours.cell)):
            found = next(filter(pairs, self._earlier_answers), Answer(ours.cell, "missing"))
        return replace(reading, answer=found)

    def _fault(self, reading: Reading, rerun: Rerun | None) -> tuple[str, str]:
        match reading.flaw:
            case "stale" | "damaged":
                return reading.flaw, "; ".join(reading.answer.reasons)
            case "failed":
                first = reading.failed[0]
                cause = (first.error or "").strip().rpartition("\n")[2]
                count = f"{len(reading.failed)} of {self.folds} folds"
                return "failed", f"{count}, fold {first.fold} with: {cause}"
            case "smoke":
                return "smoke", "the smoke budget never counts"
            case "incomplete":
                return "incomplete", f"{len(reading.values)} of {self.folds} folds"
            case "no density":
                return "no density", "the paper prints an NLL"
        if near := self._near_misses(reading.cell, rerun):
            found = ", ".join(
                f"{c.variant} ({c.protocol}, {c.budget}, seed {c.seed})" for c in near
            )
            return "other settings", f"found only {found}"
        return "missing", "no result in this directory"

    def _near_misses(self, cell: Cell, rerun: Rerun | None) -> list[Cell]:
        """The same model on the same dataset, unless it answers another of the paper's rows."""
        near = [
            other
            for other in self._stored_cells
            if (other.dataset, other.model) == (cell.dataset, stored_name(cell.model))
        ]
        if not (near and rerun):
            return near
        rows = {row for _, row, _ in rerun.paper.places(["all"], [cell.dataset], [cell.model])}
        found = (rerun.find(row, cell.dataset).experiment for row in rows)
        wanted = [experiment.cell for experiment in found if experiment]
        return [other for other in near if other not in wanted]

    @cached_property
    def _stored_cells(self) -> list[Cell]:
        return [answer.cell for answer in self.results.answers()]

    @cached_property
    def _earlier_answers(self) -> list[Answer]:
        return self.earlier.answers()
