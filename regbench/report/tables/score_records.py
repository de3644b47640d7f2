"""The record that CSV, JSON and DataFrames hold for one cell of a table of scores."""

from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.report.render.records import Record
from regbench.report.tables import footnotes
from regbench.scoring.intervals import Estimate


def score_record(
    matrix: ScoreMatrix,
    row: ScoreRow,
    dataset: str,
    estimate: Estimate | None,
    corrected: bool,
    published: bool,
) -> Record:
    """Return a cell's fields, unrounded. With `published`, a paper's figure is among them."""
    score = row.scores[dataset]
    spread = estimate if estimate and estimate.folds > 1 else None
    record: dict[str, object] = {
        "paper": matrix.paper and matrix.paper.name,
        "table": matrix.table,
        "group": row.group,
        "label": row.label,
        "dataset": dataset,
        "model": score.cell.variant,
        "output": score.output or next((next(iter(r.scores)) for r in score.done), None),
        "protocol": score.cell.protocol,
        "budget": score.budget,
        "source": score.source,
        "state": score.flaw or ("one per test set" if score.one_per_test_set else "complete"),
        "folds": len(score.values),
        "metric": matrix.metric,
        "from_residuals": score.from_residuals,
        "mean": estimate and estimate.mean,
        "standard_error": spread and spread.error,
        "low": spread and spread.interval[0],
        "high": spread and spread.interval[1],
        "interval": "corrected" if corrected else "uncorrected",
    }
    if published and matrix.paper:
        figure = score.published
        printed_error = figure.best.estimate.error if figure and figure.best.spread else None
        record |= {
            "published": figure and figure.best.mean,
            "published_standard_error": printed_error,
            "tolerance": figure and figure.tolerance,
            "verdict": score.verdict,
            "notes": figure and " ".join(map(footnotes.sentence, figure.notes)),
        }
    seeds = " ".join(map(str, score.seeds))
    return record | {
        "test_sets": score.test_sets,
        "search": score.search,
        "seeds": seeds,
    }
