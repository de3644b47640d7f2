"""One figure of stored results."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

from matplotlib.figure import Figure

from regbench.analysis.matrix import Line, Sheet, on_like_data
from regbench.core.errors import UsageError, unknown
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.report.figures.agreement import agreement
from regbench.report.figures.calibration import METRIC, calibration
from regbench.report.figures.canvas import COLUMN, PAGE, Drawing
from regbench.report.figures.cost import cost
from regbench.report.figures.plot_data import Lineup
from regbench.report.figures.ranks import ranks
from regbench.report.figures.residuals import residuals
from regbench.report.figures.style import format_of, save
from regbench.request.options.plot import Kind, PlotOptions
from regbench.request.stored_request import View

_OWN_METRICS = {"calibration": METRIC, "residuals": "rmse"}
"""The kinds that draw no score, and what their results are read by."""

_NARROWEST, _WIDEST, _TALLEST = 2.5, 20, 9
"""In inches."""


@takes(PlotOptions)
def plot(options: PlotOptions) -> Figure:
    """The figure that `regbench plot` draws. What it leaves out is said on standard error."""
    if options.kind not in get_args(Kind):
        raise unknown("plot", str(options.kind), get_args(Kind))
    if options.kind == "agreement" and not options.paper:
        raise UsageError("Agreement is with a paper's figures. Name one with --paper.")
    if options.out is not None:
        format_of(Path(options.out))
    drawing = _draw(options, _inches(options.width))
    for remark in (*drawing.lineup.left_out, *drawing.lineup.sources()):
        note(remark)
    if (height := drawing.figure.get_figheight()) > _TALLEST:
        note(f"At {height:.1f} inches it is taller than a page. Select less, or raise --width.")
    if options.out is not None:
        save(drawing.figure, Path(options.out))
    return drawing.figure


def _draw(options: PlotOptions, width: float | None) -> Drawing:
    view = View(options)
    view.metrics = [_OWN_METRICS.get(options.kind) or _metric(view)]
    sheet = _one_sheet(view)
    lineup = Lineup.of(sheet, view.labels, options.raw_labels)
    if options.kind == "agreement":
        return agreement(lineup, width, view.rerun.paper.ddof)
    if options.kind == "residuals":
        return residuals(lineup, view.results.store.predictions, width)
    return {"calibration": calibration, "cost": cost, "ranks": ranks}[options.kind](lineup, width)


def _inches(width: str | float | None) -> float | None:
    if width is None:
        return None
    try:
        inches = {"column": COLUMN, "page": PAGE}.get(str(width)) or float(width)
    except (ValueError, TypeError):
        inches = 0
    if not _NARROWEST <= inches <= _WIDEST:
        raise UsageError(
            f"--width takes column, page, or inches from {_NARROWEST} to {_WIDEST}; not {width}."
        )
    return inches


def _metric(view: View) -> str:
    """The one that is named, or else that of the first table."""
    if len(view.metrics) > 1:
        raise UsageError("Draw one --metric at a time.")
    if view.metrics or not view.paper:
        return view.metrics[0] if view.metrics else "rmse"
    tables = view.paper.table_ids(view.tables or [view.paper.main_table])
    first, *others = dict.fromkeys(view.paper.tables[table].metric for table in tables)
    if others:
        note(f"Drawing {first}. For {' or '.join(others)}, give --metric.")
    return first


def _one_sheet(view: View) -> Sheet:
    """A paper's tables are joined. Results under different protocols cannot be."""
    first, *others = sheets = view.sheets()
    if not view.paper or not others:
        if names := ", ".join(sheet.protocol.name for sheet in others):
            note(f"Drawing {first.protocol.name}. For the results under {names}, give --protocol.")
        return first
    lines: dict[object, Line] = {}
    for line in (line for sheet in sheets for line in sheet.lines):
        name = line.row or (line.label, next(iter(line.readings.values())).cell.model)
        earlier = lines.setdefault(name, line)
        lines[name] = replace(earlier, readings={**line.readings, **earlier.readings})
    datasets = {name: label for sheet in sheets for name, label in sheet.datasets.items()}
    return replace(first, datasets=datasets, lines=on_like_data(list(lines.values())))
