"""A figure of a given width: panels, and under them the axis's name, the legend and the key."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

from regbench.core.errors import UsageError
from regbench.report.figures.plot_data import PlotData
from regbench.report.figures.style import styled
from regbench.report.widths import COLUMN, PAGE

TEXT, SMALL = 8, 7
"""The sizes of type, in points."""

_GAP = 0.04
_PRINT = {
    **dict.fromkeys(["font.size", "axes.titlesize", "axes.labelsize"], TEXT),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], SMALL),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 2.5),
    **dict.fromkeys(["xtick.major.pad", "ytick.major.pad"], 2),
    **dict.fromkeys(["xtick.major.width", "ytick.major.width", "axes.linewidth"], 0.6),
    "axes.titlepad": 4,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.8,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.35,
    "savefig.dpi": 300,
    "text.parse_math": True,  # `Canvas.fitted` escapes what is not mathematics.
}


@contextmanager
def for_print() -> Iterator[None]:
    """Apply the style for print inside the block, as `styled` does its own."""
    with styled(_PRINT):
        yield


class PrintFigure(Figure):
    """A figure that keeps its size and fonts, whatever the settings of the program saving it."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with for_print():
            super().savefig(*args, **kwargs)


@dataclass(frozen=True)
class Drawing:
    figure: Figure
    data: PlotData
    """What the figure shows, and what it leaves out."""


class Margins(NamedTuple):
    """The inches that labels need: left of the first column, and above and below each panel."""

    left: float
    top: float
    bottom: float


class Canvas:
    def __init__(self, width: float | None, fits_a_column: bool) -> None:
        self.width = width or (COLUMN if fits_a_column else PAGE)
        self.figure = PrintFigure(figsize=(self.width, 1), dpi=144)
        self._renderer = FigureCanvasAgg(self.figure).get_renderer()  # type: ignore[no-untyped-call]

    def most_across(self, least: float, margin: float = 0.2) -> int:
        """How many panels fit in a row, each at least so many inches wide."""
        return max(1, int((self.width - margin) / least))

    def across(self, panels: int, least: float, margin: float = 0.2) -> int:
        """Return the number of panels in a row that makes the rows most even."""
        return ceil(panels / ceil(panels / self.most_across(least, margin)))

    def panels(self, titles: Sequence[str], across: int, height: float | None = None) -> list[Axes]:
        """Add the panels, in rows of `height` inches. By default each is a little wide."""
        down, each = ceil(len(titles) / across), self.width / across
        titles = [self.fitted(title, each - 0.55, weight="bold") for title in titles]
        taller = 0.14 * max(title.count("\n") for title in titles)
        self.figure.set_figheight(down * ((height or min(0.92 * each, 2.1)) + taller))
        grid = self.figure.add_gridspec(down, across)
        return [self.figure.add_subplot(grid[n], title=title) for n, title in enumerate(titles)]

    def fitted(self, text: str, inches: float, maths: bool = False, **font: Any) -> str:
        """Escape text for matplotlib and wrap it at `inches`. Mathematics is never broken."""
        if maths and text.count("$") > 1:
            try:
                self.inches(text)
            except ValueError:
                raise UsageError(
                    f"Cannot set {text} in a figure, which knows only plain mathematics. "
                    "Simplify the label, or leave --raw-labels out."
                ) from None
            return text
        wrapped, letters = text, len(text)
        while (length := self.inches(_literal(wrapped), **font)) > inches and letters > 6:
            letters = max(6, min(letters - 1, ceil(1.1 * letters * inches / length)))
            wrapped = "\n".join(textwrap.fill(line, letters) for line in text.split("\n"))
        return _literal(wrapped)

    def inches(self, text: str, **font: Any) -> float:
        return self._size(Text(text=text, figure=self.figure, **font))[0]

    def finish(
        self,
        x: str = "",
        y: str = "",
        legend: Sequence[Line2D] = (),
        key: Sequence[str] = (),
        maths: bool = False,
        margins: Margins | None = None,
    ) -> Figure:
        """Add what all panels share. The figure grows taller to hold it, and never wider.

        Without `margins`, matplotlib measures every tick of every panel to find them, slowly.
        """
        figure, room = self.figure, self.width - 2 * _GAP
        panels, inches = figure.get_figheight(), figure.dpi_scale_trans
        below = left = _GAP
        if key:
            text = self._paragraph(key, room)
            note = figure.text(_GAP, below, text, va="bottom", size=SMALL, transform=inches)
            below += self._size(note)[1] + 2 * _GAP
        if legend:
            below += self._legend(legend, below, maths) + 2 * _GAP
        if x:
            text = self.fitted(x, room - 0.3)
            name = figure.text(0.1 + self.width / 2, below, text, transform=inches)
            name.set(ha="center", va="bottom")
            below += self._size(name)[1]
        if y:
            text = self.fitted(y, panels - 0.1)
            name = figure.text(_GAP, below + panels / 2, text, transform=inches)
            name.set(rotation=90, va="center", multialignment="center")
            left += self._size(name)[0]
        figure.set_figheight(height := panels + below)
        if margins:
            self._place_panels(left + margins.left, below, margins)
            return figure
        start = (left / self.width, below / height)
        figure.set_layout_engine("constrained", rect=(*start, 1 - start[0], 1 - start[1]))
        return figure

    def _place_panels(self, left: float, below: float, margins: Margins) -> None:
        width, height = self.figure.get_size_inches()
        down, across = self.figure.axes[0].get_gridspec().get_geometry()  # type: ignore[union-attr]
        each_wide, each_high = (width - left) / across, (height - below) / down
        self.figure.set_layout_engine("none")
        for number, panel in enumerate(self.figure.axes):
            row, column = divmod(number, across)
            x, y = left + column * each_wide, height - (row + 1) * each_high + margins.bottom
            size = each_wide - 2 * _GAP, each_high - margins.top - margins.bottom
            panel.set_position((x / width, y / height, size[0] / width, size[1] / height))

    def _paragraph(self, sentences: Sequence[str], inches: float) -> str:
        """Join sentences into lines, breaking one only if it is longer than a line."""
        lines = list(sentences[:1])
        for sentence in sentences[1:]:
            if self.inches(_literal(joined := f"{lines[-1]}  {sentence}"), size=SMALL) <= inches:
                lines[-1] = joined
            else:
                lines.append(sentence)
        return "\n".join(self.fitted(line, inches, size=SMALL) for line in lines)

    def _legend(self, handles: Sequence[Line2D], bottom: float, maths: bool) -> float:
        """Add the legend in as few rows as fit, and return its height."""
        names = [str(handle.get_label()) for handle in handles]
        labels = [self.fitted(name, self.width - 0.5, maths, size=SMALL) for name in names]
        has_lines = any(handle.get_linestyle() != "None" for handle in handles)
        for columns in dict.fromkeys(ceil(len(labels) / (n + 1)) for n in range(len(labels))):
            self.figure.legends.clear()
            legend = self.figure.legend(
                handles,
                labels,
                ncols=columns,
                handlelength=2.6 if has_lines else 1,
                loc="lower center",
                bbox_to_anchor=(self.width / 2, bottom),
                bbox_transform=self.figure.dpi_scale_trans,
            )
            width, height = self._size(legend)
            if width <= self.width - 3 * _GAP:
                break
        return height

    def _size(self, artist: Any) -> tuple[float, float]:
        box = artist.get_window_extent(self._renderer)
        return box.width / self.figure.dpi, box.height / self.figure.dpi


def entry(label: str, **look: Any) -> Line2D:
    """A line of the legend."""
    return Line2D([], [], label=label, **look)


def _literal(text: str) -> str:
    return text.replace("$", r"\$")
