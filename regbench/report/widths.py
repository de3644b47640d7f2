"""Reads the --width of a table or a figure."""

import re

from regbench.core.errors import UsageError

COLUMN, PAGE = 3.25, 6.75
"""The widths in inches of one column of a two-column paper, and of both."""

POINTS_PER_INCH = 72.27

_NARROWEST, _WIDEST = 2.5, 20
_PER_INCH = {"": 1, "in": 1, "cm": 2.54, "mm": 25.4, "pt": POINTS_PER_INCH}


def in_inches(width: str | float | None) -> float | None:
    """Convert `column`, `page`, a number of inches, or a length such as `12cm`."""
    if width is None:
        return None
    inches = {"column": COLUMN, "page": PAGE}.get(str(width), 0.0)
    if length := re.fullmatch(r"(\d+\.?\d*) ?(in|cm|mm|pt|)", str(width).strip()):
        inches = float(length[1]) / _PER_INCH[length[2]]
    if not _NARROWEST <= inches <= _WIDEST:
        raise UsageError(
            f"--width takes column, page, or inches from {_NARROWEST} to {_WIDEST}, as in 5.5in, "
            f"14cm or 397pt; not {width}."
        )
    return inches
