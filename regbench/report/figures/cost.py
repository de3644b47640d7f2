"""Score against the time that fitting took, with the frontier of the models worth their cost."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from regbench.analysis.cell_score import CellScore
from regbench.analysis.leaderboard import seconds_per_fold
from regbench.core.errors import UsageError
from regbench.core.records import on_unlike_machines
from regbench.report.figures.canvas import Canvas, Drawing, entry, for_print
from regbench.report.figures.plot_data import PlotData

_INSTANT = 1e-3
"""The least time that is drawn, in seconds, since a logarithmic axis has no place for zero."""


@for_print()
def cost(data: PlotData, width: float | None = None) -> Drawing:
    """Draw a panel for each dataset, with a point for each model at its means over the folds."""
    if data.measure.of_the_machine:
        raise UsageError("The time is on the other axis already. Name a score with --metric.")
    data = data.without(lambda score: "imported, so not timed" if score.imported else None)
    data.require_results()
    datasets = data.datasets
    canvas = Canvas(width, fits_a_column=len(datasets) <= 2 and len(data.series) <= 8)
    titles = [data.titles[name] for name in datasets]
    panels = canvas.panels(titles, canvas.across(len(titles), least=1.3))
    for panel, dataset in zip(panels, datasets, strict=True):
        column = data.column(dataset)
        for series, score in column:
            look = series.look.points(hollow=score.reduced)
            panel.plot(seconds(score), score.mean, label=series.label, zorder=3, **look)
        scores = [score for _, score in column]
        _scale(panel, scores)
        best = frontier(scores)
        times, means = [seconds(each) for each in best], [each.mean for each in best]
        times, means = [*times, panel.get_xlim()[1]], [*means, means[-1]]
        panel.step(times, means, where="post", label="Frontier", color="0.6", linewidth=0.8)
    legend = [entry(each.label, **each.look.points()) for each in data.series]
    legend.append(entry("Frontier", color="0.6", marker="_", markersize=8, linestyle=""))
    x, key = "CPU seconds per fold, tuning included", [*data.key(), *_on_machines(data)]
    figure = canvas.finish(x, data.measure.label, legend, key, data.maths)
    return Drawing(figure, data)


def frontier(scores: Sequence[CellScore]) -> list[CellScore]:
    """List the results that score better than every quicker one, the quickest first."""
    best: list[CellScore] = []
    for score in sorted(scores, key=lambda each: (seconds(each), each.loss)):
        if not best or score.loss < best[-1].loss:
            best.append(score)
    return best


def seconds(score: CellScore) -> float:
    """Return the time of a fold, kept above zero for a logarithmic axis."""
    return max(seconds_per_fold(score), _INSTANT)


def _on_machines(data: PlotData) -> list[str]:
    warnings, mixed = [], []
    for dataset in data.datasets:
        folds = [fold for _, score in data.column(dataset) for fold in score.done]
        if on_unlike_machines(folds):
            mixed.append(data.titles[dataset])
    if mixed:
        where = "" if len(mixed) == len(data.datasets) else f" on {', '.join(mixed)}"
        warnings.append(f"The times{where} are from different processors or devices.")
    on_gpu = [
        each.name
        for each in data.series
        if any(fold.on_gpu for score in each.scores.values() for fold in score.done)
    ]
    if on_gpu:
        warnings.append(f"On a GPU, and timed by the clock: {', '.join(on_gpu)}.")
    return warnings


def _scale(panel: Axes, scores: Sequence[CellScore]) -> None:
    """Scale the axes. Scores are logarithmic too if one poor model would flatten the rest."""
    times, means = np.log10([seconds(x) for x in scores]), [x.mean for x in scores]
    low, high = times.min() - 0.3, times.max() + 0.3
    if np.floor(high) - np.ceil(low) < 1:  # Two ticks at least.
        low, high = np.floor(low), np.ceil(high)
    powers = np.arange(np.ceil(low), np.floor(high) + 1)
    ticks = 10 ** powers[:: int(np.ceil(len(powers) / 4))]
    panel.set(xscale="log", xlim=(10**low, 10**high))
    panel.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    panel.xaxis.set_minor_locator(NullLocator())
    panel.margins(y=0.1)
    if scores[0].measure.relative and 0 < 5 * min(means) < max(means):
        panel.set_yscale("log")
        steps = (1,) if max(means) > 30 * min(means) else (1, 2, 5)
        panel.yaxis.set(major_locator=LogLocator(subs=steps), minor_locator=NullLocator())
        panel.yaxis.set_major_formatter("{x:g}")
    else:
        panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
