"""Tick labels for the studies' figures, whose style sets no mathematics."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import NullFormatter


def plain_log_ticks(axis: Axis, style: str = "g", most: int = 7) -> None:
    """Label a logarithmic axis in this format, with at most so many ticks. Draw the data first."""
    low, high = sorted(axis.get_view_interval())
    powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.ceil(np.log10(high)))
    for steps in range(1, 10), (1, 2, 5), (1, 3), (1,):
        ticks = [tick for tick in np.outer(powers, steps).ravel() if low <= tick <= high]
        if len(ticks) <= most:
            break
    axis.set_ticks(ticks[:: ceil(len(ticks) / most)] if len(ticks) > 1 else [low, high])
    axis.set_major_formatter(f"{{x:{style}}}")
    axis.set_minor_formatter(NullFormatter())


def count_ticks(axes: Axes, counts: Sequence[int]) -> None:
    """A logarithmic x axis with a tick at each count."""
    axes.set_xscale("log")
    axes.set_xticks(counts, map(str, counts))
    axes.set_xticks([], minor=True)
