"""Tick labels for the studies' figures, whose style sets no mathematics."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, NullFormatter


def plain_log_ticks(axis: Axis, style: str = "g", most: int = 7) -> None:
    """Label a logarithmic axis in this format, with at most so many ticks. Draw the data first."""
    low, high = sorted(axis.get_view_interval())
    powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.ceil(np.log10(high)))
    ladders = [np.outer(powers, steps).ravel() for steps in ((1, 2, 5), (1, 3), (1,))]
    if high < 5 * low:
        ladders = [np.asarray(MaxNLocator(most - 1).tick_values(low, high))]
    inside = [ticks[(low <= ticks) & (ticks <= high)] for ticks in ladders]
    ticks = next((each for each in inside if len(each) <= most), inside[-1])
    axis.set_ticks(ticks[:: ceil(len(ticks) / most)])
    axis.set_major_formatter(f"{{x:{style}}}")
    axis.set_minor_formatter(NullFormatter())


def count_ticks(axes: Axes, counts: Sequence[int]) -> None:
    """Give the axes a logarithmic x axis with a tick at each count."""
    axes.set_xscale("log")
    axes.set_xticks(counts, map(str, counts))
    axes.set_xticks([], minor=True)
