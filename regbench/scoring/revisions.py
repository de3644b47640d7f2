"""Tells which stored scores were computed under a definition that has since changed.

A score records a revision only for the kinds of forecast that the change concerns, so every other
score stays current.
"""

from dataclasses import replace

from regbench.core.records import LEVELS, CellResult, Scores

OF_SAMPLES = {"crps": 2}
"""The revisions for samples. Revision 1 assumed independent draws, and so could beat the truth."""

OF_TIES = {"calibration_error": 2} | {f"coverage_{level}": 2 for level in LEVELS}
"""The revisions for ties. Revision 1 put all of a value's mass at or below a target equal to it."""

_CURRENT = OF_SAMPLES | OF_TIES

_QUANTILE_MODELS = ("quantile-forest", "tabicl")
"""The built-in models that gave quantiles before scores had revisions."""


def is_outdated(scores: Scores, metric: str) -> bool:
    return metric in scores.revisions and scores.revisions[metric] != _CURRENT.get(metric)


def with_revisions(cell_result: CellResult) -> CellResult:
    """Give revision 1 to the scores that are older than revisions, wherever it may matter.

    Such scores show only that their forecast had no density. It may have had ties, and unless the
    model is known to give quantiles, it may have been samples.
    """
    changed = OF_TIES if cell_result.cell.model in _QUANTILE_MODELS else _CURRENT

    def marked(scores: Scores) -> Scores:
        if scores.rows is not None or scores.nll is not None or "nll" in scores.infinite:
            return scores
        return replace(scores, revisions=dict.fromkeys(changed, 1))

    folds = {
        number: replace(fold, scores={name: marked(each) for name, each in fold.scores.items()})
        for number, fold in cell_result.folds.items()
    }
    return replace(cell_result, folds=folds)
