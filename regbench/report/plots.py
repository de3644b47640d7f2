"""The report's figures: agreement with the paper, and accuracy against time."""

from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from regbench.core.results import FoldResult
from regbench.judging.readings import Reading
from regbench.judging.sheet import Line, Sheet
from regbench.papers.published import Published
from regbench.report.footnotes import ADDED, REDUCED
from regbench.report.style import TONES, panels, series, shared_legend, styled
from regbench.report.table import printable
from regbench.report.wording import VERDICT_TONES
from regbench.scoring.intervals import Estimate

_REACH = {"nats": 0.6, "%": 24.0}
"""How far the axis goes either side of the published mean."""


@styled()
def agreement_figure(sheet: Sheet) -> Figure | None:
    """Each rerun's 95% interval over the published one, as distances from the published mean."""
    lines = [line for line in sheet.lines if any(map(_comparable, line.readings.values()))]
    if not lines or sheet.paper is None:
        return None
    unit = "%" if sheet.measure.relative else "nats"
    labels, inches = [line_label(sheet, line) for line in lines], 0.85 + 0.24 * len(lines)
    # Fixed margins: a layout engine would take most of the report's time.
    figure = Figure(figsize=(11, inches))
    figure.set_layout_engine("none")
    left = min(0.4, 0.02 + 0.007 * max(map(len, labels)))
    margins = {"left": left, "right": 0.99, "bottom": 0.55 / inches, "top": 1 - 0.3 / inches}
    axes = figure.subplots(1, len(sheet.datasets), squeeze=False, gridspec_kw=margins)[0]
    for panel, (dataset, label) in zip(axes, sheet.datasets.items(), strict=True):
        reach = _REACH[unit]
        panel.set(title=printable(label), xlim=(-1.08 * reach, 1.08 * reach))
        panel.set_xticks([-reach * 5 / 6, 0, reach * 5 / 6])
        panel.set(yticks=[], ylim=(len(lines) - 0.5, -0.5))
        panel.spines["left"].set_visible(False)
        panel.axvline(0, color="0.6", linewidth=0.6, zorder=1)
        for height, line in enumerate(lines):
            if (reading := line.readings.get(dataset)) and (published := _comparable(reading)):
                _draw_agreement(panel, height, reading, published, sheet.paper.ddof, reach)
    axes[0].set_yticks(range(len(lines)), labels)
    axes[0].tick_params(left=False)
    figure.supxlabel(f"Rerun minus published {sheet.measure.label}, in {unit}")
    return figure


@styled()
def time_figure(sheet: Sheet) -> Figure | None:
    """Mean score against mean fitting time, for the full results."""
    full = [
        (number, line, dataset, reading)
        for number, line in enumerate(sheet.lines)
        for dataset, reading in line.readings.items()
        if not reading.flaw and dataset in sheet.datasets
    ]
    if not (datasets := [name for name in sheet.datasets if any(name == x[2] for x in full)]):
        return None
    figure, axes = panels([printable(sheet.datasets[dataset]) for dataset in datasets])
    for number, line, dataset, reading in full:
        seconds = max(fmean(map(_seconds, reading.done)), 1e-3)
        look = series(number, linestyle="", fillstyle="none" if reading.reduced else "full")
        axes[datasets.index(dataset)].plot(
            seconds, reading.mean, label=line_label(sheet, line), **look
        )
    for panel in axes:
        panel.set_xscale("log")
        low, high = np.log10(panel.get_xlim())
        panel.set_xlim(10 ** np.floor(low), 10 ** np.ceil(high))
        panel.xaxis.set(major_formatter=FuncFormatter(_plain), minor_locator=NullLocator())
        panel.yaxis.set_major_locator(MaxNLocator(5))
    figure.supxlabel("CPU seconds to fit one fold, tuning included")
    figure.supylabel(sheet.measure.label)
    shared_legend(figure)
    return figure


def _seconds(result: FoldResult) -> float:
    """CPU time does not depend on what else the machine was doing, but misses a GPU's work."""
    on_cpu = result.environment.get("device", "cpu") == "cpu"
    return result.cpu_seconds if on_cpu else result.fit_seconds


def _plain(value: float, _position: int) -> str:
    return f"{value:g}"


def _comparable(reading: Reading) -> Published | None:
    usable = reading.margin and reading.published and not reading.published.coarse
    return reading.published if usable else None


def line_label(sheet: Sheet, line: Line) -> str:
    repeated = sum(other.label == line.label for other in sheet.lines) > 1
    label = f"{line.label}, {line.group.lower()}" if repeated and line.group else line.label
    if line.added:
        label += ADDED
    if any(reading.reduced for reading in line.readings.values()):
        label += REDUCED
    return printable(label)


def _draw_agreement(
    panel: Axes, height: int, reading: Reading, published: Published, ddof: int, reach: float
) -> None:
    stretch = 100 / published.best.mean if reading.measure.relative else 1.0
    bands = ((published.tolerance, "0.92"), (published.best.estimate.width("interval"), "0.72"))
    for half, shade in bands:
        ends = (-half * stretch, half * stretch)
        panel.plot(ends, [height] * 2, color=shade, linewidth=12, solid_capstyle="butt")
    ours = Estimate.of(reading.values.values(), ddof).shifted(-published.best.mean)
    colour, offset = TONES[VERDICT_TONES[reading.verdict]], ours.mean * stretch
    if abs(offset) > reach:
        panel.plot(np.sign(offset) * reach, height, "<" if offset < 0 else ">", color=colour)
    else:
        panel.plot(np.multiply(ours.interval, stretch), [height] * 2, color=colour, linewidth=1.4)
        panel.plot(offset, height, "o", color=colour, markersize=3.5)
