"""Calibration curves, from the stored histograms of each predicted cdf at its target."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from regbench.core.results import Scores
from regbench.report.style import panels, series, shared_legend, styled
from regbench.report.table import printable


@styled()
def calibration_figure(
    scores: Mapping[str, Mapping[str, Sequence[Scores]]], order: Sequence[str] = ()
) -> Figure:
    """One panel a dataset and one curve a model, from their folds' scores, pooled.

    `order` lists the models, to give them the colours that they have in another figure.
    """
    models = [*order, *dict.fromkeys(model for by_model in scores.values() for model in by_model)]
    figure, axes = panels([printable(dataset) for dataset in scores])
    for panel, by_model in zip(axes, scores.values(), strict=True):
        panel.axhline(0, color="0.6", linewidth=0.8)
        for model, folds in by_model.items():
            counts = np.sum([fold.pit for fold in folds], axis=0)
            levels = np.linspace(0, 1, len(counts) + 1)
            observed = np.append(0, np.cumsum(counts)) / counts.sum()
            look = series(models.index(model), markersize=3, markevery=4, linewidth=1)
            panel.plot(levels, observed - levels, label=printable(model), **look)
    figure.supxlabel("Level of the predicted quantile")
    figure.supylabel("Share of targets below it, minus the level")
    shared_legend(figure)
    return figure
