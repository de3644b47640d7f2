"""Keeps results on different data from sharing a column, and so a test or a rank."""

from collections.abc import Sequence
from dataclasses import replace

from regbench.analysis.cell_score import Reading
from regbench.results.likeness import DATA_KEYS, difference, same_rows
from regbench.results.lookup import UNUSABLE, Answer


def aligned(column: Sequence[Reading]) -> list[Reading]:
    """The first current result sets the data. Any other must match it, or be run to match it."""
    answers = (answer for reading in column for answer in reading.answers)
    anchor = next(
        (each for each in answers if each.experiment and each.state not in UNUSABLE), None
    )
    if anchor is None:
        return list(column)
    return [replace(r, answers=_one_model([_on(a, anchor) for a in r.answers])) for r in column]


def _on(answer: Answer, anchor: Answer) -> Answer:
    assert anchor.experiment is not None
    if answer.experiment and answer.state not in UNUSABLE:
        if same_rows(answer.experiment, anchor.experiment):
            return answer
        reason = difference(answer.origin, anchor.origin)
        answer = replace(answer, state="other data", reasons=(reason,))
    own = {key: value for key, value in answer.origin.items() if key not in DATA_KEYS}
    data = {key: value for key, value in anchor.origin.items() if key in DATA_KEYS}
    return replace(answer, origin=own | data)


def _one_model(seeds: list[Answer]) -> list[Answer]:
    """Where a model is not at hand, its seeds may have been run with different versions of it."""
    current = [each.experiment for each in seeds if each.experiment and each.unverified]
    if len({each.fingerprint.revisions.get(each.cell.model) for each in current}) < 2:
        return seeds
    reasons = ("its seeds were run with different versions of the model",)
    return [replace(each, state="stale", reasons=reasons) for each in seeds]
