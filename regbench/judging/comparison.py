"""Corrected paired tests between results, and what they say of a paper's claims."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from regbench.judging.readings import Reading
from regbench.scoring.intervals import Estimate
from regbench.scoring.paired import ALPHA, gaps, holm, p_value


@dataclass(frozen=True)
class PairedTest:
    gap: Estimate
    """The first result's loss minus the second's, with the protocol's standard error."""
    p_value: float
    adjusted: float
    """By Holm's method, over the family that it was run in."""

    @property
    def outcome(self) -> Literal["better", "worse", "undecided"]:
        if self.adjusted >= ALPHA:
            return "undecided"
        return "better" if self.gap.mean < 0 else "worse"


@dataclass(frozen=True)
class Ruling:
    """On one claim and one dataset."""

    outcome: Literal["holds", "fails", "undecided"]
    reason: str = ""
    """The main one."""
    detail: str = ""
    """Every reason, with the rivals that it concerns."""


def loss_gaps(first: Reading, second: Reading) -> dict[int, float]:
    """On the folds that both have. Below zero, the first is the better."""
    shared = sorted(first.values.keys() & second.values.keys())
    sides = ({fold: each.values[fold] for fold in shared} for each in (first, second))
    return gaps(*map(first.measure.losses, sides)) if shared else {}


def why_untested(first: Reading, second: Reading) -> str | None:
    """None if the two can be set against each other by their protocol's paired test."""
    for reading in (first, second):
        if not reading.has_figure:
            return reading.flaw
    if first.protocol.test is None:
        return "no paired test"
    return "too few folds" if len(first.protocol.test_sets(loss_gaps(first, second))) < 2 else None


def paired_tests(pairs: Sequence[tuple[Reading, Reading]], family: int = 0) -> list[PairedTest]:
    """`family` counts the tests that were planned, where only some could be run."""
    differences = [first.protocol.difference(loss_gaps(first, second)) for first, second in pairs]
    p_values = [p_value(gap) for gap in differences]
    adjusted = holm(p_values + [1.0] * (family - len(pairs)))
    return [PairedTest(*test) for test in zip(differences, p_values, adjusted, strict=False)]


def ruling(subject: Reading, rivals: Sequence[tuple[str, Reading]]) -> Ruling:
    """A claim holds if its subject beats every named rival, and fails if any rival beats it."""
    if obstacle := _obstacle(subject):
        return Ruling("undecided", obstacle, obstacle)
    fit = [(subject, rival) for _, rival in rivals if not _obstacle(rival)]
    tests = iter(paired_tests(fit, family=len(rivals)))
    names: dict[str, list[str]] = {}
    for name, rival in rivals:
        names.setdefault(_obstacle(rival) or next(tests).outcome, []).append(name)
    if "worse" in names:
        beaten = f"beaten by {', '.join(names['worse'])}"
        return Ruling("fails", beaten, beaten)
    names.pop("better", None)
    if "undecided" in names:
        names = {"no clear difference": names.pop("undecided"), **names}
    detail = "; ".join(f"{', '.join(who)}: {reason}" for reason, who in names.items())
    return Ruling("undecided", next(iter(names)), detail) if names else Ruling("holds")


def _obstacle(reading: Reading) -> str | None:
    if reading.flaw:
        return reading.flaw
    if reading.protocol.test is None:
        return "no paired test"
    if reading.other_search:
        return "other search"
    return "reduced budget" if reading.reduced else None
