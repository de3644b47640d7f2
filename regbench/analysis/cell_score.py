"""One metric of one stored result, and its verdict against the published figure."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Literal, cast

from regbench.core.cell import RACE, Cell
from regbench.core.choices import ONE_PER_TEST_SET, Folds
from regbench.core.origin import Origin
from regbench.core.records import CellResult, FoldResult, Scores
from regbench.models.imported import names_no_code
from regbench.models.specs import registered
from regbench.papers.published import Published
from regbench.protocols import Protocol, find_protocol
from regbench.results.lookup import FINISHED, UNUSABLE, Lookup, Results
from regbench.scoring.forecast import FEW_ROWS
from regbench.scoring.margins import Margin
from regbench.scoring.metrics import ABSENCES, METRICS, Absence, Metric
from regbench.scoring.pooling import Part, pooled_values

Flaw = (
    Literal["not run", "stale", "damaged", "other data", "failed", "smoke", "incomplete"] | Absence
)
Verdict = (
    Literal["reproduced", "better", "worse", "uninformative"]
    | Literal["erratum", "known gap", "reduced budget", "other search", "not published"]
    | Flaw
)

BEYOND_TUNING = 0.03
"""The share beyond the tolerance by which a reduced result must win, to rule out less tuning."""

SAMPLING_ERROR = 0.012
"""The share of all folds' mean within which one fold for each test set lies, in 95% of cells."""


@dataclass(frozen=True)
class CellScore:
    lookups: Sequence[Lookup]
    """A lookup for each seed. Seeds are averaged within a fold, so they never count as folds."""
    metric: str
    output: str | None = None
    published: Published | None = None
    folds: Folds | None = None
    """The folds to read. By default all, or one for each test set where only those were run."""
    paper_row: str | None = None
    """The id of its row in the paper's file."""
    beside_published: bool = False
    """Whether its column holds a paper's figure, so that it must be averaged as that was."""

    @property
    def lookup(self) -> Lookup:
        """The lookup of the first seed that is unusable, or else of the first seed."""
        return next((each for each in self.lookups if each.state in UNUSABLE), self.lookups[0])

    @property
    def cell(self) -> Cell:
        """The cell that was asked for. The stored one may have another budget."""
        return self.lookups[0].cell

    @property
    def seeds(self) -> list[int]:
        return [each.cell.seed for each in self.lookups]

    @property
    def same_for_every_seed(self) -> bool:
        """Whether it has several seeds, and they all gave the same RMSE and CRPS on each fold."""
        by_seed = [(x.values("rmse"), x.values("crps")) for x in self.cell_results]
        return len(by_seed) > 1 and all(each == by_seed[0] for each in by_seed)

    @property
    def measure(self) -> Metric:
        return METRICS[self.metric]

    @cached_property
    def protocol(self) -> Protocol:
        origin = self.cell_results[0].origin if self.cell_results else Origin()
        return find_protocol(self.cell.protocol).on(origin)

    @cached_property
    def cell_results(self) -> list[CellResult]:
        return [each.cell_result for each in self.lookups if each.cell_result]

    @cached_property
    def fold_count(self) -> int:
        return max((each.fold_count for each in self.cell_results), default=0)

    @cached_property
    def selection(self) -> Folds | None:
        """The value of --folds that gives the folds which are read."""
        states = {each.state for each in self.lookups}
        if self.folds is None and "one per test set" in states and states <= set(FINISHED):
            return ONE_PER_TEST_SET
        return self.folds

    @cached_property
    def numbers(self) -> set[int]:
        """The numbers of the folds in a full result."""
        return set(self.protocol.select(self.selection, self.fold_count))

    @property
    def needed(self) -> int:
        return len(self.numbers)

    @property
    def one_per_test_set(self) -> bool:
        """Whether the result leaves out the other folds of each test set."""
        return self.selection == ONE_PER_TEST_SET and self.needed < self.fold_count

    @cached_property
    def done(self) -> list[FoldResult]:
        """The finished folds of every seed."""
        return [r for each in self.cell_results for r in each.done if r.fold in self.numbers]

    @cached_property
    def failed(self) -> list[FoldResult]:
        return [r for each in self.cell_results for r in each.failed if r.fold in self.numbers]

    @property
    def fold_scores(self) -> list[Scores]:
        """The scores of every fold and seed."""
        return [result.scores[output] for result, output in self._outputs]

    @cached_property
    def small_test_sets(self) -> bool:
        """Whether some test set has too few rows for this metric to be taken on it alone."""
        sizes = (scores.test_rows for scores in self.fold_scores)
        return self.measure.pooling is not None and any(size < FEW_ROWS for size in sizes)

    @property
    def pooled(self) -> bool:
        """Whether the figure is that of all the test rows together."""
        if self.published or self.beside_published:
            return False
        return self.small_test_sets and not self.protocol.from_a_paper

    @cached_property
    def values(self) -> dict[int, float]:
        """A value for each fold where every seed has one, whatever the result's flaws.

        Their mean is the figure. They are the folds' own scores unless the rows are pooled.
        """
        return self.values_on(self.numbers)

    def values_on(self, folds: Collection[int]) -> dict[int, float]:
        """Return the `values` that the result would have if it had only these folds."""
        by_fold: dict[int, list[Part]] = {}
        for (result, output), value in zip(self._outputs, self._read, strict=True):
            if result.fold in folds and not isinstance(value, str):
                by_fold.setdefault(result.fold, []).append(Part(result.scores[output], value))
        parts = {fold: each for fold, each in by_fold.items() if len(each) == len(self.lookups)}
        if not (parts and self.pooled and self.measure.pooling):
            return {fold: fmean(part.value for part in each) for fold, each in parts.items()}
        by_seed = [
            pooled_values(self.measure.pooling, {fold: parts[fold][seed] for fold in parts})
            for seed in range(len(self.lookups))
        ]
        return {fold: fmean(values[fold] for values in by_seed) for fold in by_seed[0]}

    @property
    def test_sets(self) -> int:
        return len(self.protocol.test_sets(self.values))

    @property
    def budget(self) -> str | None:
        """The smallest budget among the seeds' results."""
        budgets = {each.cell.budget for each in self.cell_results}
        return next((each for each in ("smoke", "lean", "paper") if each in budgets), None)

    @property
    def from_reference(self) -> bool:
        return any(each.from_reference for each in self.lookups)

    @property
    def imported(self) -> bool:
        """Whether its forecasts come from elsewhere. If none is stored, the model's name tells."""
        if not self.cell_results:
            return names_no_code(self.cell.model)
        return any(each.imported for each in self.cell_results)

    @property
    def source(self) -> Literal["reference", "local", "imported"] | None:
        if not self.cell_results:
            return None
        if self.imported:
            return "imported"
        return "reference" if self.from_reference else "local"

    @property
    def reduced(self) -> bool:
        return self.budget == "lean"

    @property
    def search(self) -> str:
        """The search that was asked for, or the race that was used in its place."""
        return RACE if self.raced else self.cell.search

    @property
    def raced(self) -> bool:
        return any(each.cell.search == RACE for each in self.cell_results)

    @property
    def other_search(self) -> bool:
        """Whether it was tuned otherwise than the paper's. A validated race counts as a grid."""
        if self.published and (self.cell.train_fraction < 1 or self.cell.bag != self.published.bag):
            return True
        if self.published is None or self.published.search == self.search:
            return False
        if self.raced and self.published.search == Cell.search:
            spec = registered().get(self.cell.model)
            return bool(spec and spec.rungs and not spec.rungs.validated)
        return any(each.cell.search != self.published.search for each in self.cell_results)

    @property
    def from_residuals(self) -> bool:
        """Whether the metric is of a distribution that the model itself does not give."""
        return self.measure.of_distribution and any(
            each.from_residuals for each in self.fold_scores
        )

    @cached_property
    def flaw(self) -> Flaw | None:
        """Why this is not a full, current result."""
        if self.lookup.state in UNUSABLE:
            return cast(Flaw, self.lookup.state)
        if self.failed:
            return "failed"
        for value in self._read:
            if isinstance(value, str):  # The mean of the other folds would flatter.
                return value
        if not self.values:
            is_whole = self._read and len(self._read) == self.needed * len(self.lookups)
            return "undefined" if is_whole else "not run"
        if self.budget == "smoke":
            return "smoke"
        return "incomplete" if len(self.values) < self.needed else None

    @property
    def pending(self) -> bool:
        """Whether a run could still give it a full result. None gives a point model a density."""
        return self.flaw is not None and self.flaw not in ABSENCES

    @property
    def has_figure(self) -> bool:
        """Whether its mean may be shown, though perhaps only with a warning."""
        return self.flaw in (None, "smoke", "incomplete")

    @property
    def mean(self) -> float:
        return fmean(self.values.values())

    @property
    def loss(self) -> float:
        """The mean, such that lower is better."""
        return self.measure.loss(self.mean)

    @property
    def margin(self) -> Margin | None:
        """The comparison with the paper, if there is a full result and a published figure."""
        if self.flaw or self.published is None:
            return None
        return Margin(self.measure, self.mean, self.published.best.mean, self.published.tolerance)

    @cached_property
    def verdict(self) -> Verdict:
        if self.published is None or self.margin is None:
            return self.flaw or "not published"
        excuse, side = self.published.excuse, self.margin.side
        if excuse == "erratum":
            return excuse
        far_better = side == "better" and self.margin.excess > self._share(BEYOND_TUNING)
        if self.reduced and not far_better:
            return "other search" if self.other_search else "reduced budget"
        if excuse == "known gap" and side != "within":
            return excuse
        if self.other_search:
            return "other search"
        if side != "within":
            return side
        if self.published.coarse or not self.published.is_near(self.mean):
            return "uninformative"
        return "reproduced"

    @property
    def close(self) -> bool:
        """Whether the folds that were left out could take it across the tolerance's edge."""
        if not (self.one_per_test_set and self.margin) or self.reduced:
            return False
        return abs(self.margin.excess) < self._share(SAMPLING_ERROR)

    def _share(self, share: float) -> float:
        """Return a share of the published figure, or as many nats for an NLL."""
        assert self.published is not None
        return self.measure.floor(self.published.best.mean, share)

    @cached_property
    def _outputs(self) -> list[tuple[FoldResult, str]]:
        named = ((result, self.output or next(iter(result.scores))) for result in self.done)
        return [(result, output) for result, output in named if output in result.scores]

    @cached_property
    def _read(self) -> list[float | Absence]:
        if self.pooled and self.measure.pooling == "explained variance":
            return [
                "not stored" if each.target_mean is None else each.rmse for each in self.fold_scores
            ]
        return [self.measure.read(result, name) for result, name in self._outputs]


def under_seeds(results: Results, cell: Cell, seeds: Sequence[int]) -> list[Lookup]:
    return [results.find(replace(cell, seed=seed)) for seed in seeds]
