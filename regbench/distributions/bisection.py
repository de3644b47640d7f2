"""Quantiles from a cdf alone."""

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError
from regbench.distributions.rows import RowFunction

ROUNDING = 1e-5
"""How far a cdf may fall, or miss 0 and 1. A long sum in float32 is off by nearly this."""

_PRECISION = 1e-12
"""The precision of a quantile, as a share of the probability that lies beyond it."""


def invert(cdf: RowFunction, level: float, rows: int) -> Floats:
    """Return the point at which each row's cdf first reaches `level`."""
    low, high = _bracket(cdf, level, rows)
    at_low, at_high = cdf(low), cdf(high)
    while True:
        middle = (low + high) / 2
        is_wide = at_high - at_low > _PRECISION * min(level, 1 - level)
        is_open = is_wide & (low < middle) & (middle < high)
        if not is_open.any():
            return high
        at_middle = cdf(middle)
        check_rising(at_low, at_middle, at_high)
        is_low, is_high = is_open & (at_middle < level), is_open & (at_middle >= level)
        low, at_low = np.where(is_low, middle, low), np.where(is_low, at_middle, at_low)
        high, at_high = np.where(is_high, middle, high), np.where(is_high, at_middle, at_high)


def check_rising(*values: Floats) -> None:
    """Raise `ModelError` if a cdf's values, given from left to right, ever fall."""
    if (np.diff(values, axis=0) < -ROUNDING).any():
        raise ModelError("its cdf falls somewhere, and a cdf must never fall")


def _bracket(cdf: RowFunction, level: float, rows: int) -> tuple[Floats, Floats]:
    low, high = np.full(rows, -1.0), np.full(rows, 1.0)
    for _ in range(500):  # 4 ** 500 is near the largest float.
        at_low, at_high = cdf(low), cdf(high)
        check_rising(at_low, at_high)
        go_left, go_right = at_low >= level, at_high < level
        if not (go_left | go_right).any():
            return low, high
        low, high = np.where(go_left, 4 * low, low), np.where(go_right, 4 * high, high)
    raise ModelError(f"its cdf never crosses {level:g}, and a cdf must run from 0 to 1")
