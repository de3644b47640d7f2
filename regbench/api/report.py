"""The HTML report."""

from dataclasses import replace
from typing import Any

from regbench.api.selection import Names
from regbench.api.table import Interval, score_tables
from regbench.api.view import View
from regbench.papers import paper_names
from regbench.report.page import Chapter, to_html


def report(
    dataset: Names | None = None,
    model: Names | None = None,
    *,
    interval: Interval = "paper",
    **selection: Any,
) -> str:
    """The page that `regbench report` writes. With nothing selected, it covers every paper.

    `selection` takes the same options as `table`.
    """
    view = View.of(dataset=dataset, model=model, **selection)
    if view.paper or view.dataset or view.model:
        return to_html([_chapter(view, interval)])
    return to_html([_chapter(replace(view, paper=name), interval) for name in paper_names()])


def _chapter(view: View, interval: Interval) -> Chapter:
    if view.paper:
        paper, view = view.rerun.paper, replace(view, table=view.table or ["all"])
        return Chapter(paper.title, paper.citation, score_tables(view, True, interval))
    view = replace(view, metric=view.metric or ["rmse", "nll", "crps"])
    return Chapter("Results", "", score_tables(view, True, interval))
