"""How long folds will take: before a run from the models' formulas, and then from the run."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from statistics import fmean

from regbench.core.cell import Cell, Settings
from regbench.protocols import find_protocol
from regbench.results.directories import reference_directory
from regbench.results.resolve import ResolvedCell, resolve
from regbench.results.store import Store

_OVERHEAD = 0.02
"""The seconds that a fold takes beyond its fit."""
_TRUST = 5.0
"""The seconds of finished folds that weigh as much as the estimates made before the run."""


def by_formula(resolved: ResolvedCell, candidates: Sequence[Settings], refits: bool) -> float:
    """CPU-seconds of a fold; 0 for a user's model, of which nothing is known."""
    spec, refits = resolved.spec, refits and resolved.spec.refittable
    costs = [spec.cost(resolved.shape, {**spec.defaults, **each}) for each in candidates]
    if (bag := resolved.cell.bag) > 1:
        return resolved.search.cost(costs) + (bag - 1) * fmean(costs)
    searching = resolved.search.cost(costs) if spec.needs_search(refits, len(costs)) else 0.0
    return searching + fmean(costs) if refits or spec.own_split else searching


@cache
def correction(dataset: str, model: str) -> float:
    """What the shipped results took, over what the formula says of them; 1 if there are none.

    A formula knows a dataset's shape, but not how soon a fit stops on it or how sparse it is.
    Folds that ran on a GPU are left out, because they say nothing of the time on a CPU.
    """
    taken = estimated = 0.0
    store = Store(reference_directory())
    for protocol in map(find_protocol, ("nested-cv", "holdout")):
        for each in store.neighbours(Cell(dataset, protocol.name, model)):
            resolved = resolve(each.cell, "", each.shape)
            times = [fold.cpu_seconds for fold in each.done if not fold.on_gpu]
            if times and resolved.grid == each.fingerprint.grid:
                taken += fmean(times)
                estimated += by_formula(resolved, resolved.candidates(0), protocol.refits)
    return taken / estimated if estimated else 1.0


class TimeLeft:
    """Estimates the time left from that inside finished fits, without start-up and compiling."""

    def __init__(self, cells: Sequence[Hashable], costs: Sequence[float], workers: int) -> None:
        """Take the cell and the estimated cost of each task."""
        self._waiting, self._costs = Counter(cells), dict(zip(cells, costs, strict=True))
        self._taken: dict[Hashable, list[float]] = defaultdict(list)
        self._workers = workers

    def after(self, cell: Hashable, seconds: float, elapsed: float) -> float:
        """Records a finished fold, and gives the seconds still to go."""
        self._waiting[cell] -= 1
        self._taken[cell].append(seconds)
        totals = {each: sum(times) for each, times in self._taken.items()}
        folds = {each: len(times) for each, times in self._taken.items()}
        expected = sum(self._costs[each] * count for each, count in folds.items())
        taken = sum(total for each, total in totals.items() if self._costs[each])
        slowness = (taken + _TRUST) / (expected + _TRUST)
        usual = sum(totals.values()) / sum(folds.values())

        def per_fold(each: Hashable) -> float:
            if each in totals:
                return totals[each] / folds[each]
            return slowness * self._costs[each] or usual

        work = sum(count * (per_fold(each) + _OVERHEAD) for each, count in self._waiting.items())
        at_once = max(self._workers, sum(totals.values()) / max(elapsed, 1e-3))
        return work / max(1, min(at_once, self._waiting.total()))
