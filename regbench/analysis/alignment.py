"""Keeps results on different data from sharing a column, and so a test or a rank."""

from collections.abc import Sequence
from dataclasses import replace

from regbench.analysis.cell_score import CellScore
from regbench.results.likeness import difference, same_rows
from regbench.results.lookup import UNUSABLE, Lookup


def aligned(column: Sequence[CellScore]) -> list[CellScore]:
    """Mark the scores whose data differs from that of the column's first current result."""
    if any(score.published for score in column):
        column = [replace(score, beside_published=True) for score in column]
    lookups = (lookup for score in column for lookup in score.lookups)
    anchor = next(
        (each for each in lookups if each.cell_result and each.state not in UNUSABLE), None
    )
    if anchor is None:
        return list(column)
    return [replace(r, lookups=_one_model([_on(a, anchor) for a in r.lookups])) for r in column]


def _on(lookup: Lookup, anchor: Lookup) -> Lookup:
    assert anchor.cell_result is not None
    if lookup.cell_result and lookup.state not in UNUSABLE:
        if same_rows(lookup.cell_result, anchor.cell_result):
            return lookup
        reason = difference(lookup.origin, anchor.origin)
        lookup = replace(lookup, state="other data", reasons=(reason,))
    origin = lookup.origin.with_table_of(anchor.origin)
    return replace(lookup, origin=replace(origin, splits=anchor.origin.splits))


def _one_model(seeds: list[Lookup]) -> list[Lookup]:
    """Mark the seeds stale if they were run with different versions of a model that is absent."""
    current = [each.cell_result for each in seeds if each.cell_result and each.unverified]
    if len({each.fingerprint.revisions.get(each.cell.model) for each in current}) < 2:
        return seeds
    reasons = ("its seeds were run with different versions of the model",)
    return [replace(each, state="stale", reasons=reasons) for each in seeds]
