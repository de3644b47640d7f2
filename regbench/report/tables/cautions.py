"""Notes on whatever could make a table's scores misleading."""

from collections.abc import Collection, Iterator

from regbench.analysis.fairness import fewer_rows
from regbench.analysis.grouped_rows import REPEATED
from regbench.analysis.matrix import ScoreMatrix, column

FEWER_ROWS = "‖"

ENOUGH_DRAWS = 100
"""The fewest draws that need no warning. With m draws, the CRPS is on average 1/m too high."""


def cautions(matrix: ScoreMatrix) -> list[str]:
    return [
        *data_warnings(matrix),
        *_on_training(matrix),
        *_on_rows(matrix),
        *_on_forecasts(matrix),
    ]


def data_warnings(matrix: ScoreMatrix) -> list[str]:
    """List the stored warnings about the datasets that bear on the matrix's metric."""
    kinds = ("leak", "nll") if matrix.measure.quantity == "nll" else ("leak",)
    warnings = [*_stored_warnings(matrix, kinds), *_repeated_rows(matrix)]
    return [f"Warning on {label}: {text}" for label, text in warnings]


def _repeated_rows(matrix: ScoreMatrix) -> Iterator[tuple[str, str]]:
    """Yield a warning for each shipped dataset whose repeated rows the literature keeps."""
    for dataset, label in matrix.datasets.items():
        shown = {each.cell.dataset for each in column(matrix.rows, dataset) if each.has_figure}
        for name in shown & REPEATED.keys():
            flaw = "which flatters models that memorise. They are kept, as in the literature."
            yield label, f"{REPEATED[name]:,} rows are copies of others, {flaw}"


def dropped_columns(matrix: ScoreMatrix) -> list[str]:
    """List the stored notes on the columns that no model was given."""
    return [f"{label}: {text}" for label, text in _stored_warnings(matrix, ["dropped"])]


def _stored_warnings(matrix: ScoreMatrix, kinds: Collection[str]) -> list[tuple[str, str]]:
    """List each distinct warning of these kinds, with its dataset's label."""
    found = []
    for dataset, label in matrix.datasets.items():
        scores = [each for each in column(matrix.rows, dataset) if each.has_figure]
        for score in scores:
            for stored in score.cell_results:
                found += [(label, each.text) for each in stored.warnings if each.kind in kinds]
    return list(dict.fromkeys(found))


def _on_training(matrix: ScoreMatrix) -> Iterator[str]:
    """Say which models were bagged, and whether they trained on a fraction of the rows."""
    bagged: dict[int, list[str]] = {}
    for row in matrix.rows:
        for bag in {each.cell.bag for each in row.scores.values() if each.has_figure} - {1}:
            bagged.setdefault(bag, []).append(row.label)
    for bag, labels in bagged.items():
        every = len(labels) == len(matrix.rows) and not matrix.published
        who = "Every model is" if every else f"{'; '.join(labels)}:"
        yield f"{who} bagged on {bag} inner folds."
    if bagged and matrix.measure.of_distribution:
        yield "A bagged point model gets a Student-t distribution, learned from its residuals."
    for fraction in {each.cell.train_fraction for each in matrix.scores} - {1}:
        yield f"The models trained on {100 * fraction:g}% of the training rows."


def _on_rows(matrix: ScoreMatrix) -> Iterator[str]:
    cells: dict[tuple[str, str], list[str]] = {}
    for row in matrix.rows:
        for dataset, score in row.scores.items():
            if shares := fewer_rows(score, column(matrix.rows, dataset)):
                wording = "{:.0%} of the rows, where other models had {:.0%}".format(*shares)
                cells.setdefault((row.label, wording), []).append(matrix.datasets[dataset])
    for (label, wording), datasets in cells.items():
        where = "" if len(datasets) == len(matrix.datasets) else f" on {', '.join(datasets)}"
        yield f"{FEWER_ROWS} {label}{where} trained on {wording}."


def _on_forecasts(matrix: ScoreMatrix) -> Iterator[str]:
    if not matrix.measure.of_distribution:
        return
    for row in matrix.rows:
        scores = [each for each in row.scores.values() if each.has_figure]
        for note in dict.fromkeys(x for each in scores for fold in each.done for x in fold.notes):
            yield f"{row.label}: {note}"
        draws = [fold.draws for each in scores for fold in each.fold_scores if fold.draws]
        if matrix.metric == "crps" and draws and (fewest := min(draws)) < ENOUGH_DRAWS:
            yield (
                f"{row.label} gives as few as {fewest} values for each row. If they are random "
                f"draws, its CRPS is about {1 / fewest:.0%} higher than their distribution's."
            )
