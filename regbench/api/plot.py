"""One figure of stored results."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

from matplotlib.figure import Figure

from regbench.analysis.build import score_matrices
from regbench.analysis.curves import TRAIN_FRACTION, curve_points
from regbench.analysis.matrix import ScoreMatrix, ScoreRow, on_like_data
from regbench.core.errors import UsageError, unknown
from regbench.core.flags import takes
from regbench.core.notes import note
from regbench.report.figures.agreement import agreement
from regbench.report.figures.calibration import METRIC, calibration
from regbench.report.figures.canvas import Drawing
from regbench.report.figures.cost import cost
from regbench.report.figures.curve import curve
from regbench.report.figures.plot_data import PlotData
from regbench.report.figures.ranks import ranks
from regbench.report.figures.residuals import residuals
from regbench.report.figures.style import format_of, save
from regbench.report.widths import in_inches
from regbench.request.options.commands import PlotKind, PlotOptions
from regbench.request.stored_request import StoredRequest

_OWN_METRICS = {"calibration": METRIC, "residuals": "rmse"}
"""The kinds of plot that draw no score, with the metric that their results are looked up by."""

_TALLEST = 9
"""The height in inches above which a figure does not fit on a page."""


@takes(PlotOptions)
def plot(options: PlotOptions) -> Figure:
    """Return the figure that `regbench plot` draws. What it omits is noted on standard error."""
    if options.kind not in get_args(PlotKind):
        raise unknown("plot", str(options.kind), get_args(PlotKind))
    if options.kind == "agreement" and not options.paper:
        raise UsageError(
            "This plot compares reruns with a paper's figures. Name the paper with --paper."
        )
    if options.over and options.kind != "curve":
        raise UsageError("--over goes with `plot curve`.")
    if options.out is not None:
        format_of(Path(options.out))
    drawing = _draw(options, in_inches(options.width))
    for remark in (*drawing.data.left_out, *drawing.data.sources()):
        note(remark)
    if (height := drawing.figure.get_figheight()) > _TALLEST:
        note(f"At {height:.1f} inches it is taller than a page. Select less, or raise --width.")
    if options.out is not None:
        save(drawing.figure, Path(options.out))
    return drawing.figure


def _draw(options: PlotOptions, width: float | None) -> Drawing:
    request = StoredRequest(options)
    request.metrics = [_OWN_METRICS.get(options.kind) or _metric(request)]
    if options.kind == "curve":
        over = options.over or TRAIN_FRACTION
        points = curve_points(request, over, request.metrics[0])
        drawn = [(x, PlotData.of(each, request.labels, options.raw_labels)) for x, each in points]
        return curve(drawn, over, width)
    matrix = _one_matrix(request)
    data = PlotData.of(matrix, request.labels, options.raw_labels)
    if options.kind == "agreement":
        return agreement(data, width, request.the_paper.ddof)
    if options.kind == "residuals":
        return residuals(data, request.results.store.predictions, width)
    return {"calibration": calibration, "cost": cost, "ranks": ranks}[options.kind](data, width)


def _metric(request: StoredRequest) -> str:
    """Return the metric that is named, or else that of the first table."""
    if len(request.metrics) > 1:
        raise UsageError("Draw one --metric at a time.")
    if request.metrics or not request.paper:
        return request.metrics[0] if request.metrics else "rmse"
    tables = request.paper.table_ids(request.tables or [request.paper.main_table])
    first, *others = dict.fromkeys(request.paper.tables[table].metric for table in tables)
    if others:
        note(f"Drawing {first}. For {' or '.join(others)}, give --metric.")
    return first


def _one_matrix(request: StoredRequest) -> ScoreMatrix:
    """Return the matrix to draw: a paper's tables joined, or else the first protocol's."""
    first, *others = matrices = score_matrices(request)
    if not request.paper or not others:
        if names := ", ".join(matrix.protocol.name for matrix in others):
            note(f"Drawing {first.protocol.name}. For the results under {names}, give --protocol.")
        return first
    rows: dict[object, ScoreRow] = {}
    for row in (row for matrix in matrices for row in matrix.rows):
        name = row.paper_row or (row.label, next(iter(row.scores.values())).cell.model)
        earlier = rows.setdefault(name, row)
        rows[name] = replace(earlier, scores={**row.scores, **earlier.scores})
    datasets = {name: label for matrix in matrices for name, label in matrix.datasets.items()}
    return replace(first, datasets=datasets, rows=on_like_data(list(rows.values())))
