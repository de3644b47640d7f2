"""Corrected paired tests between results, and what they say of a paper's claims."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from regbench.core.choices import TEST_TO_TRAIN
from regbench.judging.readings import Reading
from regbench.scoring.intervals import Estimate
from regbench.scoring.paired import ALPHA, difference, holm, p_value


@dataclass(frozen=True)
class PairedTest:
    gap: Estimate
    """The first result minus the second, with Nadeau and Bengio's standard error."""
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


def paired_tests(pairs: Sequence[tuple[Reading, Reading]], family: int = 0) -> list[PairedTest]:
    """`family` counts the tests that were planned, where only some could be run."""
    gaps = [difference(a.values, b.values, TEST_TO_TRAIN[a.cell.protocol]) for a, b in pairs]
    p_values = [p_value(gap) for gap in gaps]
    adjusted = holm(p_values + [1.0] * (family - len(pairs)))
    return [PairedTest(*test) for test in zip(gaps, p_values, adjusted, strict=False)]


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
    return reading.flaw or ("reduced budget" if reading.reduced else None)
