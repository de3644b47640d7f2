"""Each test row's residual against its prediction, from the forecasts that a run kept."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from regbench.analysis.cell_score import CellScore
from regbench.core.records import CellResult
from regbench.report.figures.canvas import Canvas, Drawing, for_print
from regbench.report.figures.plot_data import PlotData, Series

Kept = Callable[[CellResult], Mapping[int, NDArray[Any]]]
"""A function that gives a result's kept forecasts by fold, in the shape (outputs, test rows)."""

_LEAST = 1.3
"""The least width of a panel, in inches."""


@for_print()
def residuals(data: PlotData, kept: Kept, width: float | None = None) -> Drawing:
    """Draw one panel for each dataset and model. A dataset's panels share their scales."""
    data.require_results()
    data = data.without(lambda score: _obstacle(score, kept))
    data.require(
        data.series, "None of these results kept its predictions. Run with --keep-predictions."
    )
    places = [(dataset, series) for dataset in data.datasets for series in data.series]
    canvas = Canvas(width, fits_a_column=len(places) <= 2)
    most, models = canvas.most_across(_LEAST), len(data.series)
    if len(places) > most >= models > 1:  # A model keeps its column.
        across = most - most % models
    else:
        places = [(dataset, series) for dataset, series in places if dataset in series.scores]
        across = canvas.across(len(places), _LEAST)
    panels = canvas.panels(["\n"] * len(places), across)
    room = canvas.width / across - 0.45
    firsts: dict[str, Axes] = {}
    for panel, (dataset, series) in zip(panels, places, strict=True):
        if dataset not in series.scores:
            panel.remove()
            continue
        here = replace(series, scores={dataset: series.scores[dataset]})
        title = canvas.fitted(data.titles[dataset], room, weight="bold")
        name = canvas.fitted(here.label, room, data.maths, weight="bold")
        panel.set_title(f"{title}\n{name}")
        if (first := firsts.setdefault(dataset, panel)) is not panel:
            panel.sharex(first)
            panel.sharey(first)
        _draw(panel, _rows(series.scores[dataset], kept), here)
    figure = canvas.finish("Prediction", "Target − prediction", key=data.key(hollow=False))
    return Drawing(figure, data)


def _draw(panel: Axes, rows: NDArray[Any], series: Series) -> None:
    sparse = 25 / np.sqrt(len(rows))
    panel.plot(
        rows["prediction"],
        rows["target"] - rows["prediction"],
        "o",
        label=series.label,
        color=series.look.colour,
        alpha=np.clip(sparse, 0.25, 0.8),
        markersize=np.clip(4 * sparse, 0.8, 1.8),
        markeredgewidth=0,
        rasterized=True,  # As shapes, a large dataset's rows would make a PDF of many megabytes.
    )
    panel.axhline(0, color="0.5", linewidth=0.6)
    panel.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 2.5, 5, 10]))
    panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def _obstacle(score: CellScore, kept: Kept) -> str | None:
    count = sum(len(kept(cell_result)) for cell_result in score.cell_results)
    if count == len(score.done):
        return None
    if count == 0:
        return "no predictions were kept"
    return f"{count} of {len(score.done)} folds kept predictions"


def _rows(score: CellScore, kept: Kept) -> NDArray[Any]:
    """Return the forecasts of every fold and seed, so a row comes as often as it was tested."""
    return np.concatenate(
        [
            outputs[cell_result.outputs.index(score.output) if score.output else 0]
            for cell_result in score.cell_results
            for outputs in kept(cell_result).values()
        ]
    )
