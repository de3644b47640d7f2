"""Each rerun's 95% interval over the published one, as distances from the published mean."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from regbench.analysis.cell_score import CellScore
from regbench.report.figures.canvas import SMALL, Canvas, Drawing, Margins, entry, for_print
from regbench.report.figures.looks import Look
from regbench.report.figures.plot_data import PlotData
from regbench.report.wording import tally

_LOOKS = {
    "reproduced": Look("#0072b2", "o"),
    "better": Look("#d55e00", "P"),
    "worse": Look("#d55e00", "X"),
    "erratum": Look("#333333", "s"),
    "known gap": Look("#333333", "D"),
    "reduced budget": Look("#333333", "o"),
    "other search": Look("#333333", "p"),
    "uninformative": Look("#777777", "v"),
}
_TOLERANCE, _PUBLISHED = "0.91", "0.74"
_ROW = 0.15
"""The height of a row, in inches."""


@for_print()
def agreement(data: PlotData, width: float | None = None, ddof: int = 1) -> Drawing:
    """Draw a panel for each dataset, with a row for each model. `ddof` is the paper's own."""
    data = data.without(_obstacle)
    data.require(data.series, "No full result here has a published figure to be set against.")
    datasets, measure, rows = data.datasets, data.measure, range(len(data.series))
    canvas = Canvas(width, fits_a_column=len(datasets) <= 2)
    room = 0.33 * canvas.width
    labels = [canvas.fitted(each.label, room, data.maths, size=SMALL) for each in data.series]
    margin = max(canvas.inches(label, size=SMALL) for label in labels) + 0.15
    titles = [data.titles[name] for name in datasets]
    widest = max(canvas.inches(title, size=SMALL, weight="bold") for title in titles)
    across = canvas.across(len(titles), np.clip(widest + 0.06, 0.72, 1.2), margin)
    row = _ROW * (1 + 0.7 * max(label.count("\n") for label in labels))
    room = (canvas.width - margin) / across
    titles = [canvas.fitted(title, room, size=SMALL, weight="bold") for title in titles]
    margins = Margins(margin, 0.22 + 0.12 * max(title.count("\n") for title in titles), 0.23)
    height = row * len(rows) + margins.top + margins.bottom
    panels = canvas.panels([""] * len(titles), across, height)

    tick = 20 if measure.relative else 10 * measure.tolerance
    reach = 1.1 * tick
    for number, (panel, dataset) in enumerate(zip(panels, datasets, strict=True)):
        panel.set_title(titles[number], size=SMALL, y=1)
        panel.set(xlim=(-1.6 * reach, 1.6 * reach), ylim=(len(rows) - 0.5, -0.5), yticks=[])
        panel.set_xticks([-tick, 0, tick], [f"−{tick:g}", "0", f"{tick:g}"])
        if number % across == 0:
            panel.set_yticks(rows, labels)
            panel.tick_params(left=False)
        panel.spines["left"].set_visible(False)
        panel.spines["bottom"].set_bounds(-reach, reach)
        panel.axvline(0, color="0.6", linewidth=0.5, zorder=2)
        column = enumerate(series.scores.get(dataset) for series in data.series)
        _draw(panel, [_Row.of(score, at, ddof) for at, score in column if score], reach)

    verdicts = tally(score.verdict for score in data.scores)
    legend = [entry(x.capitalize(), **_LOOKS[x].points(x == "reduced budget")) for x in verdicts]
    band: dict[str, Any] = {"marker": "s", "markersize": 7, "linestyle": ""}
    key = ["Arrowhead: off the scale.", *data.key()]
    if not all(score.protocol.is_one_split for score in data.scores):
        legend.append(entry("Published 95% interval", color=_PUBLISHED, **band))
        key.insert(0, "Line: the rerun's 95% interval.")
    legend.append(entry("Tolerance", color=_TOLERANCE, **band))
    unit = ", in %" if measure.relative else ", in nats" if measure.quantity == "nll" else ""
    x = f"Rerun minus published {measure.label}{unit}"
    figure = canvas.finish(x, "", legend, key, margins=margins)
    return Drawing(figure, data)


def _obstacle(score: CellScore) -> str | None:
    if score.published is None:
        return "not published"
    return "published with too few digits" if score.published.coarse else None


class _Row(NamedTuple):
    """One result, in the units of the axis."""

    height: int
    verdict: str
    reduced: bool
    offset: float
    interval: tuple[float, float]
    bands: dict[str, float]
    """The half-width of each band around zero, by its shade."""

    @classmethod
    def of(cls, score: CellScore, height: int, ddof: int) -> "_Row":
        assert score.published is not None
        printed = score.published.best
        stretch = 100 / printed.mean if score.measure.relative else 1.0
        bands = {
            _TOLERANCE: stretch * score.published.tolerance,
            _PUBLISHED: stretch * printed.estimate.width("interval"),
        }
        ours = score.protocol.estimate(score.values, ddof).shifted(-printed.mean)
        low, high = (stretch * end for end in ours.interval)
        return cls(height, score.verdict, score.reduced, stretch * ours.mean, (low, high), bands)


def _draw(panel: Axes, rows: Sequence[_Row], reach: float) -> None:
    """Draw the rows that look alike together, since matplotlib is slow to make a line."""
    for shade in (_TOLERANCE, _PUBLISHED):
        bands = {row.height: (-row.bands[shade], row.bands[shade]) for row in rows}
        _spans(panel, bands, reach, color=shade, linewidth=8, zorder=1)
    for verdict, hollow in dict.fromkeys((row.verdict, row.reduced) for row in rows):
        alike = [row for row in rows if (row.verdict, row.reduced) == (verdict, hollow)]
        look = _LOOKS[verdict]
        _spans(panel, {row.height: row.interval for row in alike}, reach, color=look.colour)
        offsets, heights = np.transpose([(row.offset, row.height) for row in alike])
        for side, arrow in ((-1, "<"), (1, ">")):
            if (beyond := side * offsets > reach).any():
                offsets[beyond] = 1.22 * side * reach  # Past the axis, where no value can be read.
                tips = 1.2 * offsets[beyond]
                panel.plot(tips, heights[beyond], arrow, color=look.colour, markersize=2)
        markers = look.points(hollow=hollow)
        panel.plot(offsets, heights, label=verdict, markersize=3.4, zorder=3, **markers)


def _spans(panel: Axes, ends: dict[int, tuple[float, float]], reach: float, **look: Any) -> None:
    """Draw a horizontal stroke at each height, all as one line with gaps."""
    x = np.clip([(*each, np.nan) for each in ends.values()], -reach, reach).ravel()
    panel.plot(x, np.repeat(list(ends), 3), solid_capstyle="butt", **look)
