"""One look for every figure. Drawn without pyplot, so no display or global state is needed."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import Any

from matplotlib import rc_context, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from regbench.core.errors import UsageError
from regbench.core.files import write_file
from regbench.report.table import Tone

PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
"""Okabe and Ito's colours, which colour-blind readers can tell apart."""

TONES: dict[Tone, str] = {
    "plain": "#333333",
    "good": "#00795a",
    "bad": "#c2410c",
    "caution": "#946200",
    "muted": "#6b7280",
}

_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
"""Metadata without dates, so that the same figure gives the same file."""

_MARKERS = "os^Dv"
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#6b7280",
    "figure.labelsize": 9,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # TrueType. Publishers refuse Type 3, the default.
    "svg.fonttype": "none",
    "svg.hashsalt": "regbench",
    "text.parse_math": False,  # A dollar sign in a user's name is text.
}


@contextmanager
def styled(more: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Apply the style inside the block. It also works as a decorator: `@styled()`."""
    with style.context(["default", {**_STYLE, **(more or {})}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def series(number: int, **more: Any) -> dict[str, Any]:
    """A colour and a marker; 35 series pass before a pair repeats."""
    colour, marker = PALETTE[number % len(PALETTE)], _MARKERS[number % len(_MARKERS)]
    return {"color": colour, "marker": marker, **more}


def panels(titles: Sequence[str], across: int = 5) -> tuple[Figure, list[Axes]]:
    """A grid with one titled panel for each name, at most `across` to a row."""
    down = ceil(len(titles) / across)
    across = ceil(len(titles) / down)
    figure = Figure(figsize=(2.3 * across + 1.8, 2.2 * down + 0.6))
    axes = [figure.add_subplot(down, across, n, title=title) for n, title in enumerate(titles, 1)]
    return figure, axes


def shared_legend(figure: Figure) -> None:
    """Add a legend to the right of all the panels, with one entry for each label in any."""
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    named = {label: line for label, line in lines.items() if not label.startswith("_child")}
    figure.legend(named.values(), named.keys(), loc="outside right upper")


def format_of(path: Path) -> str:
    if (suffix := path.suffix.lower().removeprefix(".")) not in _UNDATED:
        raise UsageError(f"Cannot draw {path}: end its name in .pdf, .png or .svg.")
    return suffix


@styled()
def save(figure: Figure, path: Path) -> None:
    """Save a figure in the format of the path's suffix."""
    content, format = io.BytesIO(), format_of(path)
    figure.savefig(content, format=format, metadata=_UNDATED[format])
    write_file(path, content.getvalue())


@styled()
def to_svg(figure: Figure) -> str:
    """Return an <svg> element to put inside a page. The figure's layout is fixed from then on."""
    if engine := figure.get_layout_engine():  # Otherwise `savefig` draws the figure twice.
        engine.execute(figure)
    text = io.StringIO()
    with rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    return text.getvalue()[text.getvalue().index("<svg") :]
