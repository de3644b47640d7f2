"""Pass or fail for each result: against the paper where that is fair, else an earlier run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from regbench.analysis.alignment import aligned
from regbench.analysis.baseline import Baseline
from regbench.analysis.cell_score import Reading
from regbench.analysis.rerun import Rerun
from regbench.core.cell import Cell
from regbench.papers.published import quantity
from regbench.results.lookup import Answer, Results
from regbench.scoring.margins import Margin, regression
from regbench.scoring.metrics import ABSENCES
from regbench.scoring.paired import gaps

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
    allow_better: bool = False

    @property
    def passed(self) -> bool:
        if self.margin is None:
            return self.basis != "unusable"
        return self.margin.side == "within" or (self.allow_better and self.margin.side == "better")


@dataclass(frozen=True)
class Gatekeeper:
    results: Results
    earlier: Baseline
    regression_only: bool = False
    """Every result is set against `earlier`, which must then have it."""
    folds: int | None = None
    tolerance: float | None = None
    """For regressions. It never widens the margin around a published figure."""
    allow_better: bool = False

    def judge_paper(
        self, rerun: Rerun, places: Sequence[tuple[str, str, str]], metrics: Sequence[str] = ()
    ) -> Iterator[Judgement]:
        """Once for each experiment, however many of the tables print it."""
        seen = set()
        for table, row, dataset in places:
            for metric in metrics or [rerun.paper.tables[table].metric]:
                if (experiment := (row, dataset, quantity(metric))) not in seen:
                    seen.add(experiment)
                    reading = rerun.reading(table, row, dataset, metric)
                    yield self._judge(f"{row} on {dataset}", reading, rerun)

    def judge_cell(
        self, answers: Sequence[Answer], metrics: Sequence[str], output: str | None = None
    ) -> list[Judgement]:
        """Every output and metric, under these seeds together. An unusable result fails once."""
        cell, experiment = answers[0].cell, answers[0].experiment
        outputs = experiment.outputs if experiment else []
        judgements = [
            self._judge(
                f"{cell} ({name})" if outputs[1:] else str(cell), Reading(answers, metric, name)
            )
            for name in ([output] if output else outputs or [""])
            for metric in metrics
        ]
        return judgements[:1] if all(j.basis == "unusable" for j in judgements) else judgements

    def _judge(self, name: str, reading: Reading, rerun: Rerun | None = None) -> Judgement:
        if self.folds and self.folds < (reading.needed or self.folds + 1):
            reading = replace(reading, folds=self.folds)
        (reading,) = aligned([reading])
        if reading.flaw in ABSENCES and (self.regression_only or not reading.published):
            return self._without_a_value(name, reading)
        if reading.flaw:
            outcome, reason = self._fault(reading, rerun)
            return Judgement(name, reading, "unusable", outcome, reason=reason)
        if unseen := [each for answer in reading.answers for each in answer.unverified]:
            reason = f"{unseen[0]} is not at hand, so the result may be stale; name it in the check"
            return Judgement(name, reading, "unusable", "unverified", reason=reason)
        fair = reading.verdict in ("reproduced", "uninformative", "better", "worse")
        if fair and not self.regression_only:
            return Judgement(
                name, reading, "paper", reading.verdict, reading.margin, "", self.allow_better
            )
        return self._regression(name, reading)

    def _regression(self, name: str, reading: Reading) -> Judgement:
        earlier = self._earlier(reading)
        why = "" if self.regression_only else reading.verdict
        if len(earlier.values) < reading.needed:
            if not self.regression_only:
                return Judgement(name, reading, "not judged", "no earlier result", reason=why)
            lack = f"{len(earlier.values)} of {reading.needed} folds at this budget on this data"
            if earlier.answer.state == "missing":
                lack = "; ".join([lack, *earlier.answer.reasons])
            return Judgement(name, reading, "unusable", "no earlier result", reason=lack)
        if earlier.done == reading.done:
            return Judgement(name, reading, "not judged", "compared with itself", reason=why)
        protocol, change = reading.protocol, gaps(reading.values, earlier.values)
        estimates = protocol.estimate(earlier.values), protocol.estimate(change)
        margin = regression(reading.measure, *estimates, self.tolerance)
        outcome = "unchanged" if margin.side == "within" else margin.side
        judgement = Judgement(name, reading, "earlier", outcome, margin, why, self.allow_better)
        if margin.in_the_noise and not judgement.passed:
            doubt = "within the noise, so more folds would settle it"
            return replace(judgement, reason=f"{why}; {doubt}" if why else doubt)
        return judgement

    def _without_a_value(self, name: str, reading: Reading) -> Judgement:
        earlier = self._earlier(reading)
        if earlier.values.keys() - reading.values.keys():
            reason = f"the earlier result has its {reading.measure.label}"
            return Judgement(name, reading, "unusable", reading.verdict, reason=reason)
        return Judgement(name, reading, "not judged", reading.verdict)

    def _earlier(self, reading: Reading) -> Reading:
        answers = [self.earlier.counterpart(x) if x.experiment else x for x in reading.answers]
        return replace(reading, answers=answers, folds=reading.needed)

    def _fault(self, reading: Reading, rerun: Rerun | None) -> tuple[str, str]:
        match reading.flaw:
            case "stale" | "damaged" | "other data":
                return reading.flaw, "; ".join(reading.answer.reasons)
            case "failed":
                first = reading.failed[0]
                cause = (first.error or "").strip().rpartition("\n")[2]
                count = f"{len({each.fold for each in reading.failed})} of {reading.needed} folds"
                return "failed", f"{count}, fold {first.fold} with: {cause}"
            case "smoke":
                return "smoke", "the smoke budget never counts"
            case "incomplete":
                return "incomplete", f"{len(reading.values)} of {reading.needed} folds"
            case absence if absence in ABSENCES:
                return absence, f"the paper prints its {reading.measure.label}"
        if near := self._near_misses(reading, rerun):
            return "other settings", f"found only {', '.join(map(_in_full, near))}"
        return "missing", "no result in this directory"

    def _near_misses(self, reading: Reading, rerun: Rerun | None) -> list[Cell]:
        """The same model on the same dataset, unless it answers another of the paper's rows."""
        cell = reading.cell
        near = [c for c in self._stored_cells if (c.dataset, c.model) == (cell.dataset, cell.model)]
        if not (near and rerun and reading.row):
            return near
        places = rerun.paper.places(["all"], models=[rerun.paper.model_of(reading.row)])
        others = {(row, dataset) for _, row, dataset in places if row != reading.row}
        found = (rerun.find(row, dataset).experiment for row, dataset in others)
        wanted = [experiment.cell for experiment in found if experiment]
        return [other for other in near if other not in wanted]

    @cached_property
    def _stored_cells(self) -> list[Cell]:
        return [experiment.cell for experiment in self.results.shelf.experiments()]


def _in_full(cell: Cell) -> str:
    search = [] if cell.search == Cell.search else [cell.search]
    return (
        f"{cell.variant} ({', '.join([cell.protocol, *search, cell.budget, f'seed {cell.seed}'])})"
    )
