"""A paper's claims, ruled on for each dataset and as a whole."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import hypot

from regbench.analysis.cell_score import CellScore
from regbench.analysis.rulings import (
    OUTCOMES,
    Outcome,
    RivalTest,
    Ruling,
    adjusted_ruling,
    decided,
    ruling,
)
from regbench.papers.paper import Paper
from regbench.papers.schema import Claim
from regbench.scoring.intervals import Estimate
from regbench.scoring.paired import at_least, kendall


@dataclass(frozen=True)
class RuledClaim:
    claim: Claim
    rulings: Mapping[str, Ruling]
    """The ruling on each dataset. For a claim on gains, it says whether there is any gain."""
    overall: Outcome | None
    """The outcome over all the claim's datasets, or None if the table has only some of them."""


@dataclass(frozen=True)
class RuledGains(RuledClaim):
    gains: Mapping[str, Estimate]
    """The rival's loss less the row's; as a share of the rival's, if the metric's floor is one."""
    larger_on: tuple[str, ...] = ()
    """The datasets whose gain is significantly above that which was claimed to be the largest."""
    trend: tuple[float, float] | None = None
    """Kendall's τ between the gains and what they were claimed to grow with, and its p value."""


def ruled_claims(
    paper: Paper, table: str, scores: Mapping[str, Mapping[str, CellScore]]
) -> list[RuledClaim]:
    """Rule on each claim wherever all its rows are there. `scores` is by row, then dataset."""
    found: list[RuledClaim] = []
    for claim in paper.claims:
        if claim.table != table:
            continue
        datasets, rulings = paper.datasets_claimed(claim), {}
        for name in datasets:
            if all(name in scores.get(row, {}) for row in (claim.row, *claim.rivals)):
                rivals = [(paper.row_label(r, table), scores[r][name]) for r in claim.rivals]
                rulings[name] = ruling(claim.relation, scores[claim.row][name], rivals)
        whole = len(rulings) == len(datasets)
        if rulings and not claim.gain_over:
            found.append(RuledClaim(claim, rulings, _overall(claim, rulings) if whole else None))
        elif claim.gain_over and whole:
            found.append(_on_gains(claim, rulings, scores[claim.gain_over]))
    return found


def _overall(claim: Claim, rulings: Mapping[str, Ruling]) -> Outcome:
    """Combine the datasets' rulings, allowing for each being another chance for luck."""
    needed = claim.at_least or len(rulings)
    fatal = len(rulings) - needed + 1
    outcome = decided(
        at_least(needed, [each.p_holds for each in rulings.values()]),
        at_least(fatal, [each.p_fails for each in rulings.values()]),
    )
    outcomes = [each.outcome for each in rulings.values()]
    if outcome != "undecided" or outcomes.count("undecided") + outcomes.count("fails") >= fatal:
        return outcome
    return _hindrance(rulings) or "undecided"


def _hindrance(rulings: Mapping[str, Ruling]) -> Outcome | None:
    outcomes = {each.outcome for each in rulings.values()} & {"not run in full", "untestable"}
    return min(outcomes, key=OUTCOMES.index, default=None)


def _on_gains(
    claim: Claim, rulings: Mapping[str, Ruling], rival: Mapping[str, CellScore]
) -> RuledGains:
    gains = {}
    for name, each in rulings.items():
        test = each.tests[0]
        if test.comparison and not test.obstacle:
            gap = test.comparison.gap
            scale = rival[name].measure.scale(rival[name].mean) or 1.0
            gains[name] = Estimate(-gap.mean / scale, gap.error / scale, gap.folds)
    if hindrance := _hindrance(rulings):
        return RuledGains(claim, rulings, hindrance, gains)
    if claim.largest_on:
        others = (name for name in gains if name != claim.largest_on)
        largest = adjusted_ruling(
            [
                RivalTest(name, excess=_apart(gains[name], gains[claim.largest_on]))
                for name in others
            ]
        )
        larger = tuple(test.rival for test in largest.tests if test.outcome == "fails")
        return RuledGains(claim, rulings, largest.outcome, gains, larger_on=larger)
    order = sorted(gains, key=claim.grows_with.__getitem__)
    tau, p = kendall([gains[name].mean for name in order])
    outcome = decided(p, 1.0) if tau > 0 else decided(1.0, p)
    return RuledGains(claim, rulings, outcome, gains, trend=(tau, p))


def _apart(first: Estimate, second: Estimate) -> Estimate:
    """Subtract two independent gains. The fewer degrees of freedom err on the safe side."""
    error, folds = hypot(first.error, second.error), min(first.folds, second.folds)
    return Estimate(first.mean - second.mean, error, folds)
