"""Finds results that had fewer rows than their rivals, or more tuning than is recorded."""

from collections.abc import Sequence
from statistics import fmean

from regbench.analysis.cell_score import CellScore
from regbench.core.records import CellResult
from regbench.models.specs import registered
from regbench.protocols.base import VALIDATION_SHARE

_ROUNDING = 0.02
"""Shares of the rows that differ by less than this count as equal."""


def fewer_rows(score: CellScore, column: Sequence[CellScore]) -> tuple[float, float] | None:
    """Return its share of the rows and the largest share in its column, if its own is smaller."""
    if (own := train_share(score)) is None:
        return None
    most = max(filter(None, map(train_share, column)), default=own)
    return (own, most) if own < most - _ROUNDING else None


def train_share(score: CellScore) -> float | None:
    """Return the share of the dataset's rows that a result trained on, if that is known."""
    if not score.has_figure:
        return None
    if shares := [fold.train_share for fold in score.done if fold.train_share]:
        return fmean(shares)
    # Results in formats 1 and 2 do not record it, but for a built-in model the protocol tells.
    spec, protocol = registered().get(score.cell.model), score.protocol
    if spec is None or not protocol.refits or protocol.overlap is None:
        return None
    non_test = 1 / (1 + protocol.overlap)
    return non_test if spec.refittable else non_test * (1 - VALIDATION_SHARE)


def searched_within_fit(stored: CellResult) -> bool:
    """Return whether a built-in model searched a grid by itself, out of the runner's sight."""
    spec = registered().get(stored.cell.model)
    if spec is None or spec.searches_if is None:
        return False
    return bool({**stored.fingerprint.defaults, **stored.cell.settings}.get(spec.searches_if))
