"""Tables of stored scores."""

from typing import Any, Literal

from regbench.api.selection import Names
from regbench.api.view import View
from regbench.core.errors import unknown
from regbench.report.formats import Format, render
from regbench.report.scores import ScoreTable

Interval = Literal["paper", "corrected"]


def table(
    dataset: Names | None = None,
    model: Names | None = None,
    *,
    format: Format = "terminal",
    published: bool = True,
    interval: Interval = "paper",
    standalone: bool = False,
    colour: bool = False,
    **selection: Any,
) -> str:
    """The text that `regbench table` prints.

    `selection` takes the command's other options: `paper`, `table`, `with_model`, `label`,
    `group`, `metric`, `params`, `protocol`, `budget`, `seed` and `results`.
    """
    tables = score_tables(View.of(dataset=dataset, model=model, **selection), published, interval)
    if format in ("csv", "json"):
        return render([], format, records=[row for each in tables for row in each.records()])
    return render([each.table() for each in tables], format, standalone=standalone, colour=colour)


def score_tables(view: View, published: bool, interval: Interval) -> list[ScoreTable]:
    if interval not in ("paper", "corrected"):
        raise unknown("interval", interval, ("paper", "corrected"))
    corrected = interval == "corrected"
    return [ScoreTable(sheet, view.commands, published, corrected) for sheet in view.sheets()]
