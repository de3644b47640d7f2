"""Paired tests and ranks between stored results."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from regbench.api.selection import Names
from regbench.api.view import View
from regbench.core.choices import Metric
from regbench.core.errors import UsageError
from regbench.judging.sheet import Entrant, plain_sheet
from regbench.report.comparison import Comparison
from regbench.report.formats import Format, render


def compare(
    model: Names,
    dataset: Names | None = None,
    *,
    all_pairs: bool = False,
    diagram: Path | str | None = None,
    format: Format = "terminal",
    standalone: bool = False,
    colour: bool = False,
    **selection: Any,
) -> str:
    """The text that `regbench compare` prints. `diagram` is a file to draw the mean ranks in.

    `selection` takes the command's other options: `paper`, `table`, `label`, `metric`, `params`,
    `protocol`, `budget`, `seed` and `results`.
    """
    view = View.of(dataset=dataset, model=model, **selection)
    entrants, metric = _in_paper(view) if view.paper else (_named(view), "rmse")
    if len(view.metric) > 1:
        raise UsageError("Compare one --metric at a time.")
    if len({entrant.label for entrant in entrants}) < len(entrants):
        raise UsageError("Two of the models have the same name. Give each a --label of its own.")
    sheet = plain_sheet(entrants, view.stored, view.metric[0] if view.metric else metric)
    comparison = Comparison(sheet, view.commands, all_pairs)
    if diagram:
        _draw(comparison, Path(diagram))
    tables, records = comparison.tables(), comparison.records()
    return render(tables, format, records=records, standalone=standalone, colour=colour)


def _named(view: View) -> list[Entrant]:
    """Unless datasets are named: those on which the first model and another have results."""
    if len(view.model) < 2:
        raise UsageError("Name two models or more with --model, or one and a --paper to meet.")
    entrants = view.entrants(view.model)
    first, *others = ({name for name, c in each.cells.items() if view.has(c)} for each in entrants)
    shared = first & set().union(*others)
    return [each.on(shared) for each in entrants] if shared and not view.dataset else entrants


def _in_paper(view: View) -> tuple[list[Entrant], Metric]:
    """On the datasets and metric of a paper's table. One model alone meets all its rows."""
    rerun, paper = view.rerun, view.rerun.paper
    table = paper.table_ids(view.table)[0]
    places = list(paper.places([table], view.dataset))
    if not (view.model and places):
        raise UsageError(f"Name a --model, and only datasets of Table {table}, to compare.")
    names = list(dict.fromkeys([*view.model, *paper.tables[table].rows * (len(view.model) == 1)]))
    outsiders = [name for name in names if name not in paper.rows]
    guests = dict(zip(outsiders, replace(view, label=()).guests(outsiders), strict=True))
    datasets = list(dict.fromkeys(dataset for *_, dataset in places))
    entrants = [
        guests[name].on(datasets) if name in guests else rerun.entrant(name, datasets)
        for name in names
    ]
    labelled = [replace(each, label=text) for each, text in zip(entrants, view.label, strict=False)]
    return labelled + entrants[len(labelled) :], paper.tables[table].metric


def _draw(comparison: Comparison, path: Path) -> None:
    from regbench.report.ranks import ranks_figure
    from regbench.report.style import save

    if comparison.ranking is None:
        raise UsageError("A diagram needs full results of every model on two datasets or more.")
    save(ranks_figure(comparison.ranking), path)
