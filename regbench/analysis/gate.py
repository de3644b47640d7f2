"""Pass or fail for each result: against the paper where that is fair, else an earlier run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from regbench.analysis.alignment import aligned
from regbench.analysis.baseline import counterpart
from regbench.analysis.build import paper_score
from regbench.analysis.cell_score import CellScore
from regbench.core.cell import Cell
from regbench.core.choices import ONE_PER_TEST_SET, Folds
from regbench.papers.published import quantity
from regbench.request.stored_request import StoredRequest
from regbench.results.lookup import Lookup, Results
from regbench.scoring.margins import Margin, regression
from regbench.scoring.metrics import ABSENCES
from regbench.scoring.paired import gaps
from regbench.scoring.revisions import is_outdated

Basis = Literal["paper", "earlier", "not judged", "unusable"]
"""What a result was compared with. An unusable result fails without a comparison."""


@dataclass(frozen=True)
class Judgement:
    name: str
    score: CellScore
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
class Gate:
    request: StoredRequest
    earlier: Results
    regression_only: bool = False
    """Whether every result is compared with `earlier`, which must then have it."""
    folds: Folds | None = None
    """The value of --folds. A number N judges the first N folds, and `one-per-test-set` accepts a
    result that has only those folds."""
    tolerance: float | None = None
    """The tolerance for regressions. It never widens the margin around a published figure."""
    allow_better: bool = False

    def judge_paper(self) -> Iterator[Judgement]:
        """Judge each of the paper's results once, however many of its tables print it."""
        request, seen = self.request, set()
        for table, row, dataset in request.places():
            for metric in request.metrics or [request.the_paper.tables[table].metric]:
                if (result := (row, dataset, quantity(metric))) not in seen:
                    seen.add(result)
                    score = paper_score(request, table, row, dataset, metric)
                    yield self._judge(f"{row} on {dataset}", score)

    def judge_cell(
        self, lookups: Sequence[Lookup], metrics: Sequence[str], output: str | None = None
    ) -> list[Judgement]:
        """Judge every output and metric, over these seeds together. An unusable one fails once."""
        cell, cell_result = lookups[0].cell, lookups[0].cell_result
        outputs = cell_result.outputs if cell_result else []
        judgements = [
            self._judge(
                f"{cell} ({name})" if outputs[1:] else str(cell), CellScore(lookups, metric, name)
            )
            for name in ([output] if output else outputs or [""])
            for metric in metrics
        ]
        return judgements[:1] if all(j.basis == "unusable" for j in judgements) else judgements

    def _judge(self, name: str, score: CellScore) -> Judgement:
        (score,) = aligned([self._on_the_asked_folds(score)])
        if score.flaw in ABSENCES and (self.regression_only or not score.published):
            return self._without_a_value(name, score)
        if score.flaw:
            outcome, reason = self._fault(score)
            return Judgement(name, score, "unusable", outcome, reason=reason)
        if unseen := [each for lookup in score.lookups for each in lookup.unverified]:
            reason = f"{unseen[0]} could not be checked for changes; name it in the command"
            return Judgement(name, score, "unusable", "unverified", reason=reason)
        fair = score.verdict in ("reproduced", "uninformative", "better", "worse")
        if fair and not self.regression_only:
            caveat = _on_fewer_folds(score)
            return Judgement(
                name, score, "paper", score.verdict, score.margin, caveat, self.allow_better
            )
        return self._regression(name, score)

    def _on_the_asked_folds(self, score: CellScore) -> CellScore:
        if self.folds is None:
            return score
        if self.folds == ONE_PER_TEST_SET:  # A result that has every fold is judged on them all.
            fewer = score.flaw in ("incomplete", "not run")
        else:
            fewer = self.folds < score.fold_count or not score.fold_count
        return replace(score, folds=self.folds) if fewer else score

    def _regression(self, name: str, score: CellScore) -> Judgement:
        earlier = self._earlier(score)
        why = "" if self.regression_only else score.verdict
        if earlier.one_per_test_set:
            score = replace(score, folds=ONE_PER_TEST_SET)
        if len(earlier.values) < score.needed:
            if not self.regression_only:
                return Judgement(name, score, "not judged", "no earlier result", reason=why)
            lack = f"{len(earlier.values)} of {score.needed} folds at this budget on this data"
            if earlier.lookup.state == "missing":
                lack = "; ".join([lack, *earlier.lookup.reasons])
            return Judgement(name, score, "unusable", "no earlier result", reason=lack)
        # Imported folds have no times, so two imports of the same forecasts are equal.
        here, there = self.request.results.store.directory, self.earlier.store.directory
        if earlier.done == score.done and (not score.imported or here.resolve() == there.resolve()):
            return Judgement(name, score, "not judged", "compared with itself", reason=why)
        protocol, change = score.protocol, gaps(score.values, earlier.values)
        estimates = protocol.estimate(earlier.values), protocol.estimate(change)
        margin = regression(score.measure, *estimates, self.tolerance)
        outcome = "unchanged" if margin.side == "within" else margin.side
        judgement = Judgement(name, score, "earlier", outcome, margin, why, self.allow_better)
        if margin.in_the_noise and not judgement.passed:
            doubt = "within the noise, so more folds would settle it"
            return replace(judgement, reason=f"{why}; {doubt}" if why else doubt)
        return judgement

    def _without_a_value(self, name: str, score: CellScore) -> Judgement:
        if any(is_outdated(each, score.metric) for each in score.fold_scores):
            reason = f"the definition of its {score.measure.label} has changed since it was run"
            return Judgement(name, score, "unusable", score.verdict, reason=reason)
        earlier = self._earlier(score)
        if earlier.values.keys() - score.values.keys():
            reason = f"the earlier result has its {score.measure.label}"
            return Judgement(name, score, "unusable", score.verdict, reason=reason)
        return Judgement(name, score, "not judged", score.verdict)

    def _earlier(self, score: CellScore) -> CellScore:
        lookups = [counterpart(x, self.earlier) if x.cell_result else x for x in score.lookups]
        return replace(score, lookups=lookups, folds=score.selection)

    def _fault(self, score: CellScore) -> tuple[str, str]:
        match score.flaw:
            case "stale" | "damaged" | "other data":
                return score.flaw, "; ".join(score.lookup.reasons)
            case "failed":
                first = score.failed[0]
                cause = (first.error or "").strip().rpartition("\n")[2]
                count = f"{len({each.fold for each in score.failed})} of {score.needed} folds"
                return "failed", f"{count}, fold {first.fold} with: {cause}"
            case "smoke":
                return "smoke", "the smoke budget never counts"
            case "incomplete":
                count = f"{len(score.values)} of {score.needed} folds"
                if self.folds is None and not replace(score, folds=ONE_PER_TEST_SET).flaw:
                    count += f", which is enough only with --folds {ONE_PER_TEST_SET}"
                return "incomplete", count
            case absence if absence in ABSENCES:
                return absence, f"the paper prints its {score.measure.label}"
        if near := self._near_misses(score):
            return "other settings", f"found only {', '.join(map(_in_full, near))}"
        return "missing", "no result in this directory"

    def _near_misses(self, score: CellScore) -> list[Cell]:
        """List the model's cells on the same dataset, except those of the paper's other rows."""
        cell, paper = score.cell, self.request.paper
        near = [c for c in self._stored_cells if (c.dataset, c.model) == (cell.dataset, cell.model)]
        if not (near and paper and score.paper_row):
            return near
        places = paper.places(["all"], models=[paper.model_of(score.paper_row)])
        others = {(row, dataset) for _, row, dataset in places if row != score.paper_row}
        found = (self.request.results.find(self.request.paper_cell(*x)).cell_result for x in others)
        wanted = [cell_result.cell for cell_result in found if cell_result]
        return [other for other in near if other not in wanted]

    @cached_property
    def _stored_cells(self) -> list[Cell]:
        return self.request.results.store.cells()


def _on_fewer_folds(score: CellScore) -> str:
    if not score.one_per_test_set:
        return ""
    doubt = "; so close that the other folds could change this" if score.close else ""
    return f"one fold for each test set{doubt}"


def _in_full(cell: Cell) -> str:
    search = [] if cell.search == Cell.search else [cell.search]
    details = [cell.protocol, *search, *cell.training, cell.budget, f"seed {cell.seed}"]
    return f"{cell.variant} ({', '.join(details)})"
