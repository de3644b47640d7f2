"""The row of a table that `--versus` names."""

from collections.abc import Sequence

from regbench.analysis.matrix import ScoreMatrix, ScoreRow
from regbench.core.errors import UsageError, unknown
from regbench.report.names import proper_name
from regbench.request.options.shared import Model
from regbench.request.stored_request import StoredRequest


def baseline_rows(
    request: StoredRequest, matrices: Sequence[ScoreMatrix], given: Model
) -> list[int | None]:
    """Return the row's position in each matrix, or None for a matrix that lacks it."""
    found = [_by_label(matrix, given) for matrix in matrices]
    if not any(found):
        found = _by_model(request, matrices, given)
    if not any(found):
        names = dict.fromkeys(_name(row) for matrix in matrices for row in matrix.rows)
        raise unknown("row for --versus", str(given), names)
    for matrix, positions in zip(matrices, found, strict=True):
        if positions[1:]:
            choices = "; ".join(_name(matrix.rows[position]) for position in positions)
            raise UsageError(f"--versus {given} could mean several rows. Name one of: {choices}.")
    return [positions[0] if positions else None for positions in found]


def _name(row: ScoreRow) -> str:
    return row.paper_row or row.label


def _by_label(matrix: ScoreMatrix, given: Model) -> list[int]:
    """Find rows by a paper's id or a typed label, or else by a printed one, which may repeat."""
    rows = list(enumerate(matrix.rows))
    exact = [n for n, row in rows if given == _name(row)]
    return exact or [n for n, row in rows if given in (row.label, proper_name(row))]


def _by_model(
    request: StoredRequest, matrices: Sequence[ScoreMatrix], given: Model
) -> list[list[int]]:
    """Find the rows with just the model's settings, or else those that have more besides."""
    try:
        (model,) = request.parsed([given])
    except UsageError:  # It may as well be a mistyped label.
        return []

    def matches(row: ScoreRow, exactly: bool) -> bool:
        if model.output and any(each.output != model.output for each in row.scores.values()):
            return False
        for score in row.scores.values():
            cell = score.cell
            asked = model.cell(cell.dataset, cell.protocol)
            pins, own = {**asked.grid, **asked.settings}, {**cell.grid, **cell.settings}
            alike = pins == own if exactly else pins.items() <= own.items()
            if cell.model != asked.model or not alike:
                return False
        return bool(row.scores)

    def rows(matrix: ScoreMatrix, exactly: bool) -> list[int]:
        return [n for n, row in enumerate(matrix.rows) if matches(row, exactly)]

    return [rows(matrix, exactly=True) or rows(matrix, exactly=False) for matrix in matrices]
