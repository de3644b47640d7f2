"""The words and colours for spreads and verdicts, wherever they are shown."""

from collections.abc import Iterable, Sequence
from math import floor, isfinite, log10

from regbench.analysis.matrix import ScoreMatrix
from regbench.analysis.ranking import Ranking
from regbench.papers.paper import Paper
from regbench.protocols import Protocol
from regbench.report.table import Tone
from regbench.scoring.intervals import Spread
from regbench.scoring.metrics import Absence, Metric

ABSENT: dict[Absence, str] = {
    "no density": "the model predicts samples or quantiles, which have no NLL.",
    "points only": "the imported forecasts have no distribution, which this score needs.",
    "not timed": "the forecasts were imported, so their cost is unknown.",
    "not reached": "the model's quantiles do not reach the ends of this interval.",
    "undefined": "the score does not exist on some fold, as R² on a constant target.",
    "infinite": "on some fold the predicted tails are too heavy for this score to be finite, or "
    "a target lies where the density is zero.",
    "not stored": "the result is older than this metric; `regbench run --force` stores it.",
}
MISSING: dict[str, str] = {
    "not run": "there is no result.",
    "failed": "the model raised an error or ran out of time on some fold.",
    "stale": "the result is of an earlier version of the model or the data.",
    "damaged": "the stored result cannot be read.",
    "other data": "the result is of other rows or columns than the rest of its column.",
    **{str(word): meaning for word, meaning in ABSENT.items()},
    "not stored": "the result is older than this metric.",
}
"""Every word that stands in place of a figure, for a reader who cannot run anything."""
SPREADS: dict[Spread, str] = {
    "sd": "a standard deviation",
    "se": "a standard error",
    "interval": "half a 95% interval",
}
PUBLISHED = "^"
"""Marks a method that is ranked by its published scores."""
VERDICT_TONES: dict[str, Tone] = {
    "reproduced": "good",
    "uninformative": "muted",
    "better": "bad",
    "worse": "bad",
    "erratum": "caution",
    "known gap": "caution",
    "reduced budget": "caution",
    "other search": "caution",
    "failed": "bad",
    "damaged": "bad",
    "stale": "caution",
    "other data": "caution",
    "smoke": "caution",
    "incomplete": "caution",
    **dict.fromkeys(ABSENT, "muted"),
    "not run": "muted",
    "not published": "muted",
}
"""The tone of each verdict, in the order in which verdicts are counted."""


def tally(verdicts: Iterable[str]) -> dict[str, int]:
    listed = list(verdicts)
    return {name: listed.count(name) for name in VERDICT_TONES if name in listed}


def decimals_for(value: float, digits: int) -> int:
    """The decimals that show so many significant digits."""
    if value == 0 or not isfinite(value):
        return digits - 1
    return max(0, digits - 1 - floor(log10(abs(value))))


def decimals_of(metric: Metric, value: float) -> int:
    """Four significant digits, or three decimals where the metric's scale is a fixed one."""
    return decimals_for(value, 4) if metric.relative else 3


def left_out_of_ranks(ranking: Ranking, labels: Sequence[str], matrix: ScoreMatrix) -> list[str]:
    """Say which rows and datasets have no part in a ranking, given the labels of the rows."""
    unranked: dict[str, list[str]] = {}
    for position in ranking.unranked:
        why = "a score is missing or incomplete"
        if any(score.flaw == "no density" for score in matrix.rows[position].scores.values()):
            why = "samples and quantiles have no density"
        unranked.setdefault(why, []).append(labels[position])
    notes = [f"Not ranked, because {why}: {'; '.join(rows)}." for why, rows in unranked.items()]
    datasets = matrix.datasets
    if names := ", ".join(x for name, x in datasets.items() if name not in ranking.datasets):
        notes.append(f"The ranks leave out {names}, where fewer than two results are complete.")
    if reruns := "; ".join(labels[position] for position in ranking.reruns):
        notes.append(f"Ranked by their published scores, and not by their reruns: {reruns}.")
    if partial := len(ranking.published.keys() - ranking.losses.keys()):
        notes.append(f"Not ranked, for want of a score: {counted(partial, 'published method')}.")
    return notes


def published_in_ranks(ranking: Ranking) -> str:
    """Count the published methods that are ranked and name their source, or return ""."""
    rows = [row for position, row in ranking.published.items() if position in ranking.losses]
    if not rows:
        return ""
    methods = counted(len(rows), "method")
    return f"{methods} whose scores {rows[0].source} published on the same rows"


def why_no_test(protocol: Protocol) -> str:
    """Say why a protocol has no paired test."""
    why = "its folds are not a sample of one population"
    if protocol.is_one_split:
        why = "it has a single split"
    return f"{protocol.name} has no paired test, because {why}."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def equal_terms(paper: Paper, fitted_once: Sequence[str]) -> list[str]:
    """Name the options that give these added models what a paper's bagged rows had."""
    if not (paper.bagging and fitted_once):
        return []
    bag, search = paper.bagging
    options = f"--bag {bag}" + (f" --search {search}" if search != paper.search else "")
    return [
        f"{paper.name} has bagged rows, which puts a single fit of {', '.join(fitted_once)} at a "
        f"disadvantage. For equal terms, add {options} wherever you give --with."
    ]
