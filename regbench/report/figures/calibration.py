"""Calibration curves, from the stored histograms of each predicted cdf at its target."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from regbench.report.figures.canvas import Canvas, Drawing, entry, for_print
from regbench.report.figures.plot_data import PlotData

METRIC = "calibration_error"
"""The metric that results are read by, so that a point model is marked and needs no density."""

_LEAST_REACH = 0.05
"""The least range of the vertical axis on each side, so that noise does not fill a panel."""


@for_print()
def calibration(data: PlotData, width: float | None = None) -> Drawing:
    """Draw a panel for each dataset, with a curve for each model over all its test rows."""
    data.require_results()
    datasets = data.datasets
    canvas = Canvas(width, fits_a_column=len(datasets) <= 2 and len(data.series) <= 8)
    titles = [data.titles[name] for name in datasets]
    panels = canvas.panels(titles, canvas.across(len(titles), least=1.3))
    for panel, dataset in zip(panels, datasets, strict=True):
        panel.axhline(0, color="0.6", linewidth=0.6)
        reach = _LEAST_REACH
        for number, (series, score) in enumerate(data.column(dataset)):
            counts = np.sum([fold.pit for fold in score.fold_scores], axis=0)
            levels = np.linspace(0, 1, len(counts) + 1)
            gaps = np.append(0, np.cumsum(counts)) / counts.sum() - levels
            (curve,) = panel.plot(levels, gaps, **series.look.curve(hollow=score.reduced))
            curve.set(label=series.label, markersize=3, markevery=(1 + number % 4, 5))
            reach = max(reach, 1.1 * np.abs(gaps).max())
        panel.set(xlim=(0, 1), ylim=(-reach, reach))
        panel.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], symmetric=True))
    legend = [entry(each.label, markersize=3, **each.look.curve()) for each in data.series]
    x, y = "Nominal level of the predicted quantile", "Observed − nominal"
    return Drawing(canvas.finish(x, y, legend, data.key(), data.maths), data)
