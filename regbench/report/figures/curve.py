"""A score against a setting or against the share of training rows, with a band for its spread."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from regbench.analysis.cell_score import CellScore
from regbench.analysis.curves import TRAIN_FRACTION, is_number
from regbench.report.figures.canvas import Canvas, Drawing, entry, for_print
from regbench.report.figures.plot_data import PlotData, Series

_MOST_TICKS = 5


@for_print()
def curve(points: Sequence[tuple[Any, PlotData]], over: str, width: float | None = None) -> Drawing:
    """Draw one panel for each dataset, and one curve for each model."""
    whole = _gathered(points, over)
    whole.require_results()
    datasets, values = whole.datasets, [value for value, _ in points]
    canvas = Canvas(width, fits_a_column=len(datasets) <= 2 and len(whole.series) <= 8)
    titles = [whole.titles[name] for name in datasets]
    panels = canvas.panels(titles, canvas.across(len(titles), least=1.3))
    numeric = all(map(is_number, values))
    places = np.array(values if numeric else range(len(values)), dtype=float)
    for panel, dataset in zip(panels, datasets, strict=True):
        for series in whole.series:
            scores = [_score(data, series, dataset) for _, data in points]
            _draw(
                panel, series, {x: score for x, score in zip(places, scores, strict=True) if score}
            )
        labels = [_label(value, over) for value in values]
        _scale(panel, places, [canvas.fitted(each, 0.6) for each in labels], numeric)
    legend = [entry(each.label, markersize=3, **each.look.curve()) for each in whole.series]
    key = whole.key()
    if not all(score.protocol.is_one_split for score in whole.scores):
        key.insert(0, "Band: one standard error over the folds.")
    name = "Share of the training rows" if over == TRAIN_FRACTION else over
    return Drawing(canvas.finish(name, whole.measure.label, legend, key, whole.maths), whole)


def _gathered(points: Sequence[tuple[Any, PlotData]], over: str) -> PlotData:
    """Join the points, so that a curve has the marks of all its results."""
    series: dict[int, Series] = {}
    left_out: list[str] = []
    for value, data in points:
        left_out += [f"At {over} {_label(value, over)}: {remark}" for remark in data.left_out]
        for each in data.series:
            earlier = series.get(each.position, each)
            scores = {name: _more_marked(earlier, name, x) for name, x in each.scores.items()}
            series[each.position] = replace(earlier, scores={**earlier.scores, **scores})
    titles = {name: title for _, data in points for name, title in data.titles.items()}
    curves = [series[position] for position in sorted(series)]
    return replace(points[-1][1], titles=titles, series=curves, left_out=left_out)


def _more_marked(series: Series, dataset: str, score: CellScore) -> CellScore:
    choices = [series.scores.get(dataset, score), score]
    return max(choices, key=lambda each: (each.reduced, each.raced, each.one_per_test_set))


def _score(data: PlotData, series: Series, dataset: str) -> CellScore | None:
    found = (each.scores.get(dataset) for each in data.series if each.position == series.position)
    return next(found, None)


def _draw(panel: Axes, series: Series, scores: Mapping[float, CellScore]) -> None:
    estimates = [score.protocol.estimate(score.values) for score in scores.values()]
    places, means = list(scores), np.array([each.mean for each in estimates])
    errors = np.array([each.error for each in estimates])
    colour = series.look.colour
    panel.fill_between(places, means - errors, means + errors, color=colour, alpha=0.15, lw=0)
    hollow = any(score.reduced for score in scores.values())
    panel.plot(places, means, label=series.label, markersize=3, **series.look.curve(hollow))


def _scale(panel: Axes, places: Any, labels: Sequence[str], numeric: bool) -> None:
    """Put the ticks at the points, on a logarithmic axis if that spaces them more evenly."""
    if numeric and places[0] > 0 and _unevenness(np.log(places)) < _unevenness(places):
        panel.set_xscale("log")
        panel.xaxis.set_minor_locator(NullLocator())
    step = ceil(len(places) / _MOST_TICKS) if numeric else 1
    panel.set_xticks(places[::step], labels[::step])
    panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def _unevenness(places: Any) -> float:
    gaps = np.diff(places)
    return round(float(gaps.max() / gaps.min()), 6)


def _label(value: Any, over: str) -> str:
    if over == TRAIN_FRACTION:
        return f"{100 * value:g}%"
    return f"{value:g}" if is_number(value) else str(value)
