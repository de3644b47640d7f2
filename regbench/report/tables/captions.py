"""Writes what a caption says of how a matrix's scores came about."""

from collections.abc import Sequence
from math import prod

from regbench.analysis.cell_score import CellScore
from regbench.analysis.fairness import searched_within_fit
from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.core.cell import DEFAULTS_ONLY
from regbench.models.specs import registered
from regbench.protocols import find_protocol
from regbench.scoring.forecast import FEW_ROWS
from regbench.scoring.intervals import Spread
from regbench.searches import find_search


def of_scores(matrices: Sequence[ScoreMatrix], spread: Spread | None, corrected: bool) -> list[str]:
    """Return sentences, without their full stops, for matrices that differ only in their metric."""
    first = matrices[0]
    metrics = "; ".join(matrix.measure.caption for matrix in matrices)
    scope = f"Test {metrics}{';' if matrices[1:] else ','} over {_folds_and_seeds(first)}"
    figures = {
        None: "Each figure is a mean over the folds",
        "sd": "Mean ± standard deviation over the folds",
        "se": "Mean ± standard error, not corrected for the overlap of the folds",
        "interval": "95% t intervals of the mean, not corrected for the overlap of the folds",
    }[spread]
    if corrected:
        figures = "95% intervals of the mean, corrected for the overlap of the folds"
        figures += " (Nadeau and Bengio)"
    if first.protocol.is_one_split:
        figures = "One split gives no spread"
    directions = {matrix.measure.direction.rstrip(".") for matrix in matrices}
    direction = directions.pop() if len(directions) == 1 else "Arrows point to what is better"
    sizes = small_test_sets([score for matrix in matrices for score in matrix.scores])
    return [scope, figures, sizes, max(map(tuning, matrices), key=len), direction]


def small_test_sets(scores: Sequence[CellScore]) -> str:
    """Say how the scores of small test sets were combined, if there are any."""
    small = [score for score in scores if score.has_figure and score.small_test_sets]
    sentences = []
    if pooled := _datasets([score for score in small if score.pooled]):
        sentences.append(
            f"On {pooled}, a test set has fewer than {FEW_ROWS} rows, so each score is that of all "
            "the test rows pooled, and its spread is the jackknife's over the folds"
        )
    if averaged := _datasets([x for x in small if not x.pooled and x.measure.pooling != "mean"]):
        sentences.append(
            f"On {averaged}, a test set has fewer than {FEW_ROWS} rows. The folds' scores are "
            "averaged as in the protocol's papers, which understates the RMSE and makes R² and "
            "the calibration error look worse"
        )
    return ". ".join(sentences)


def _datasets(scores: Sequence[CellScore]) -> str:
    return ", ".join(dict.fromkeys(score.cell.dataset for score in scores))


def folds_and_seeds(matrix: ScoreMatrix) -> str:
    """Return the words that follow "over" in a caption that has no sentence on small test sets."""
    pooled = _datasets([score for score in matrix.scores if score.has_figure and score.pooled])
    pooling = f"; on {pooled}, the test rows are pooled and the folds give jackknife pseudo-values"
    return _folds_and_seeds(matrix) + (pooling if pooled else "")


def _folds_and_seeds(matrix: ScoreMatrix) -> str:
    seeds = sorted({seed for score in matrix.scores for seed in score.seeds})
    listed = ", ".join(map(str, seeds))
    folds = matrix.protocol.caption
    for name, label in matrix.datasets.items():
        protocol = (
            find_protocol(matrix.paper.protocol_on(name)) if matrix.paper else matrix.protocol
        )
        if protocol.name != matrix.protocol.name:
            folds += f", and the first {protocol.count} on {label}"
    if len(seeds) > 1:
        averaged = f"{folds}, with seeds {listed} averaged within each fold"
        if unseeded := [row.label for row in matrix.rows if _ignores_seeds(row)]:
            averaged += f" (the seed made no difference to {', '.join(unseeded)})"
        return averaged
    return folds if seeds == [0] else f"{folds}, with seed {listed}"


def _ignores_seeds(row: ScoreRow) -> bool:
    shown = [score for score in row.scores.values() if score.has_figure]
    return bool(shown) and all(score.same_for_every_seed for score in shown)


def tuning(matrix: ScoreMatrix) -> str:
    """Say which models were not tuned, and how the others were if not on their grids."""
    untuned = [row.label for row in matrix.rows if DEFAULTS_ONLY in _searches(row)]
    defaults = f"Not tuned, but run at their default settings: {', '.join(untuned)}"
    return ". ".join(filter(None, [defaults if untuned else "", _searches_and_trials(matrix)]))


def _searches(row: ScoreRow) -> set[str]:
    shown = (score for score in row.scores.values() if score.has_figure)
    return {stored.cell.search for score in shown for stored in score.cell_results}


def _searches_and_trials(matrix: ScoreMatrix) -> str:
    shown = [row for row in matrix.rows if _searches(row)]
    by_caption: dict[str, list[str]] = {}
    for row in shown:
        for caption in {find_search(name).caption for name in _searches(row) - {DEFAULTS_ONLY}}:
            by_caption.setdefault(caption, []).append(row.label)
    captions = [
        caption if len(labels) == len(shown) else f"{caption}: {', '.join(labels)}"
        for caption, labels in sorted(by_caption.items())
        if caption
    ]
    if not captions:
        return ""
    models: dict[str, list[str]] = {}
    for row in shown:
        scores = [each for each in row.scores.values() if each.has_figure]
        models.setdefault(_trials(scores), []).append(row.label)
    counts = "; ".join(f"{count} for {', '.join(labels)}" for count, labels in models.items())
    return ". ".join([*captions, f"Trials on each fold: {counts}"])


def _trials(scores: list[CellScore]) -> str:
    if any(score.imported for score in scores):
        return "unknown"
    counts, on_grid = set(), False
    for cell_result in (each for score in scores for each in score.cell_results):
        if searched_within_fit(cell_result):
            return "its own grid"
        # Format 1 has no trials. Its fingerprint holds a built-in model's grid, and no other's.
        listed = prod(map(len, cell_result.fingerprint.grid.values()))
        if find_search(cell_result.cell.search).caption:
            listed = 1
        elif cell_result.cell.model not in registered() and not cell_result.origin.project:
            return "its own grid"
        counts |= {len(fold.trials) or listed for fold in cell_result.done}
        on_grid |= not find_search(cell_result.cell.search).caption
    text = str(min(counts)) if len(counts) == 1 else f"{min(counts)} to {max(counts)}"
    return f"{text} (a grid)" if on_grid and max(counts) > 1 else text
