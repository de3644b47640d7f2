"""Tables of stored scores."""

from typing import Any

from regbench.api.options.commands import ReportOptions, TableOptions
from regbench.api.text import in_format
from regbench.api.view import View
from regbench.core.flags import takes
from regbench.report.scores import ScoreTable


@takes(TableOptions)
def table(options: TableOptions) -> str | Any:
    """The text that `regbench table` prints, or with `format="frame"` a DataFrame of its cells."""
    tables = score_tables(options, options.published)
    return in_format(
        options,
        lambda: [each.table() for each in tables],
        lambda: [record for each in tables for record in each.records()],
    )


def score_tables(options: ReportOptions, published: bool = True) -> list[ScoreTable]:
    view, corrected = View(options), options.interval == "corrected"
    return [ScoreTable(sheet, view.commands, published, corrected) for sheet in view.sheets()]
