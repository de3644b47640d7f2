"""The models in order, over the selected datasets."""

from dataclasses import replace
from typing import Any

from regbench.analysis.build import score_matrices
from regbench.analysis.leaderboard import Leaderboard
from regbench.analysis.matrix import ScoreMatrix
from regbench.core.errors import UsageError
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.report.commands import Commands
from regbench.report.leaderboard import TOP, LeaderboardTable
from regbench.report.render.in_format import in_format
from regbench.report.render.records import Record
from regbench.report.table import printable
from regbench.report.tables import footnotes
from regbench.report.tables.cautions import cautions
from regbench.request.options.commands import LeaderboardOptions
from regbench.request.stored_request import StoredRequest


@takes(LeaderboardOptions)
def leaderboard(options: LeaderboardOptions) -> str | Any:
    """Return the text that `regbench leaderboard` prints, or with `format="frame"` a DataFrame."""
    tables = leaderboard_tables(options)
    return in_format(options, lambda: [each.table() for each in tables], lambda: _records(tables))


def leaderboard_tables(options: LeaderboardOptions) -> list[LeaderboardTable]:
    """Make a leaderboard for each protocol and metric, or for each of a paper's tables."""
    request, commands = StoredRequest(options), Commands.of(options)
    boards, asides = [], []
    for matrix in _matrices(request):
        board = Leaderboard(replace(matrix, rows=[row for row in matrix.rows if row.scores]))
        name = f"{matrix.measure.label} under {matrix.protocol.name}"
        if board.standings:
            boards.append(board)
        elif apart := board.by_dataset():
            boards += apart
            asides.append(f"No two models have {name} everywhere, so each dataset stands alone.")
        else:
            asides.append(f"No dataset has complete results of two models for {name}.")
        if board.ranking.unranked or len(board.ranking.datasets) < len(matrix.datasets):
            asides += footnotes.housekeeping(matrix, commands)
    asides = list(dict.fromkeys(map(printable, asides)))
    if not boards:
        ways = "Run another model, or set yours beside a paper's rows with --paper and --with."
        raise UsageError("\n".join([*asides, ways]))
    for aside in asides:
        note(aside)
    top = None if options.all_rows else TOP
    return [LeaderboardTable(board, commands, request.labels, top) for board in boards]


def _matrices(request: StoredRequest) -> list[ScoreMatrix]:
    """Build the selected matrices. Of a main table in several parts, one is enough."""
    matrices = score_matrices(request)
    if request.tables or not request.paper:
        return matrices
    tables = request.paper.tables
    own = [each for each in matrices if each.table and tables[each.table].metric == each.metric]
    metrics = request.metrics or [matrices[0].metric]
    return [next(each for each in own + matrices if each.metric == metric) for metric in metrics]


def _records(tables: list[LeaderboardTable]) -> list[Record]:
    """Return the records. The warnings that have no place in them go to standard error."""
    warnings = [x for each in tables for x in (*cautions(each.board.matrix), *each.left_out())]
    for warning in dict.fromkeys(warnings):
        note(printable(warning))
    return [record for each in tables for record in each.records()]
