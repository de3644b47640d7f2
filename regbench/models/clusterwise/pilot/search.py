"""The search for a node's model, in time linear in its rows.

A node holds its rows once per feature, in that feature's order. One pass over each keeps the sums
from which every model's error at every threshold follows in constant time.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regbench.core.arrays import Floats, Indices
from regbench.models.jit import kernel

CON, LIN, PCON, BLIN, PLIN = range(5)
"""The kinds of model: a constant, a line, two constants, two lines that meet, two free lines."""

_DEGREES_OF_FREEDOM = (1, 2, 5, 5, 7)
_LEAST_DISTINCT = 5
"""The distinct values of a feature that a line needs. One fewer will do on the right of PLIN."""
_LEAST_ERROR = 1e-8
_LEAST_DETERMINANT = 1e-3

Line = tuple[float, float]
"""Slope and intercept."""


class Sums(NamedTuple):
    """The sums over some rows of 1, a feature x, the residual r, and their products."""

    n: float
    x: float
    xx: float
    r: float
    xr: float


@kernel
def best_model(
    columns: Floats, residuals: Floats, orders: Indices, least_leaf: int
) -> tuple[int, int, int, Line, Line]:
    """The model with the least BIC: its kind, feature, rows on the left, and line on each side."""
    size = orders.shape[1]
    mean = residuals[orders[0]].mean()
    spread = np.sum((residuals[orders[0]] - mean) ** 2)
    best, least_bic = (CON, 0, size), _bic(CON, spread, size)
    x, r = np.empty(size), np.empty(size)
    for feature in range(len(orders)):
        _centre(columns[feature], residuals, orders[feature], mean, x, r)
        gains, cuts = _best_gains(x, r, least_leaf)
        for kind in range(LIN, PLIN + 1):
            bic = _bic(kind, spread - gains[kind], size)
            if bic < least_bic:
                best, least_bic = (kind, feature, cuts[kind]), bic
    kind, feature, cut = best
    middle = _centre(columns[feature], residuals, orders[feature], mean, x, r)
    left, right = _lines(kind, x, r, cut)
    return kind, feature, cut, _uncentred(left, middle, mean), _uncentred(right, middle, mean)


@kernel
def partition(orders: Indices, goes_left: NDArray[np.bool_], cut: int) -> tuple[Indices, Indices]:
    """Split the rows between the two children, keeping their order."""
    left, right = np.empty_like(orders[:, :cut]), np.empty_like(orders[:, cut:])
    for feature in range(len(orders)):
        taken = 0
        for place, row in enumerate(orders[feature]):
            if goes_left[row]:
                left[feature, taken] = row
                taken += 1
            else:
                right[feature, place - taken] = row
    return left, right


@kernel
def _bic(kind: int, error: float, size: int) -> float:
    penalty = _DEGREES_OF_FREEDOM[kind] * np.log(size)
    return float(size * np.log(max(error, _LEAST_ERROR) / size) + penalty)


@kernel
def _centre(
    column: Floats, residuals: Floats, order: Indices, mean: float, x: Floats, r: Floats
) -> float:
    """Fill `x` and `r` in order, centred against cancellation. Returns the centre of `x`."""
    middle = column[order[len(order) // 2]]
    for place, row in enumerate(order):
        x[place], r[place] = column[row] - middle, residuals[row] - mean
    return float(middle)


@kernel
def _uncentred(line: Line, middle: float, mean: float) -> Line:
    slope, intercept = line
    return slope, intercept + mean - slope * middle


@kernel
def _best_gains(x: Floats, r: Floats, least_leaf: int) -> tuple[Floats, Indices]:
    """Return the most that each kind takes off the squared error, and the cut at which it does."""
    gains, cuts = np.full(PLIN + 1, -np.inf), np.full(PLIN + 1, len(x))
    whole, distinct = _sums(x, r), 1 + np.count_nonzero(x[1:] != x[:-1])
    if distinct >= _LEAST_DISTINCT:
        gains[LIN] = _slope_gain(whole)
    left, distinct_left = Sums(0.0, 0.0, 0.0, 0.0, 0.0), 0
    for cut in range(1, len(x) - least_leaf + 1):
        threshold = x[cut - 1]
        left = _with_row(left, threshold, r[cut - 1])
        if x[cut] == threshold:
            continue
        distinct_left += 1
        if cut < least_leaf:
            continue
        right = _without(whole, left)
        steps = left.r**2 / left.n + right.r**2 / right.n
        broken = free = -np.inf
        if distinct >= _LEAST_DISTINCT and distinct_left > 1:
            broken = gains[LIN] + _bend(whole, right, threshold)[0]
        if distinct_left >= _LEAST_DISTINCT and distinct - distinct_left >= _LEAST_DISTINCT - 1:
            free = steps + _slope_gain(left) + _slope_gain(right)
        for kind, gain in ((PCON, steps), (BLIN, broken), (PLIN, free)):
            if gain > gains[kind]:
                gains[kind], cuts[kind] = gain, cut
    return gains, cuts


@kernel
def _lines(kind: int, x: Floats, r: Floats, cut: int) -> tuple[Line, Line]:
    left, right = _sums(x[:cut], r[:cut]), _sums(x[cut:], r[cut:])
    if kind == CON:
        return (0.0, 0.0), (0.0, 0.0)
    if kind == LIN:
        return _line(left), _line(left)
    if kind == PCON:
        return (0.0, left.r / left.n), (0.0, right.r / right.n)
    if kind == PLIN:
        return _line(left), _line(right)
    threshold = x[cut - 1]
    bend = _bend(_sums(x, r), right, threshold)[1]
    slope, intercept = _line(_sums(x, r - bend * np.maximum(x - threshold, 0)))
    return (slope, intercept), (slope + bend, intercept - bend * threshold)


@kernel
def _bend(whole: Sums, right: Sums, threshold: float) -> tuple[float, float]:
    """What the hinge h = (x - threshold)+ gains over a straight line, and its coefficient."""
    h = right.x - threshold * right.n
    xh, rh = right.xx - threshold * right.x, right.xr - threshold * right.r
    hh = xh - threshold * h
    # Take out of h what the constant explains, then what x does.
    xx, xr = _covariances(whole)
    xh, rh, hh = xh - h * (whole.x / whole.n), rh - h * (whole.r / whole.n), hh - h * h / whole.n
    rh, hh = rh - xh * (xr / xx), hh - xh * xh / xx
    if whole.n * xx * hh <= _LEAST_DETERMINANT:
        return -np.inf, 0.0
    return rh * (rh / hh), rh / hh


@kernel
def _line(sums: Sums) -> Line:
    xx, xr = _covariances(sums)
    return xr / xx, (sums.r - sums.x * xr / xx) / sums.n


@kernel
def _slope_gain(sums: Sums) -> float:
    """What a line gains over a constant, unless rounding is all that is left of x's spread."""
    xx, xr = _covariances(sums)
    return xr * xr / xx if xx > 1e-12 * sums.xx + 1e-20 else -np.inf


@kernel
def _covariances(sums: Sums) -> tuple[float, float]:
    mean = sums.x / sums.n
    return sums.xx - mean * sums.x, sums.xr - mean * sums.r


@kernel
def _sums(x: Floats, r: Floats) -> Sums:
    sums = Sums(0.0, 0.0, 0.0, 0.0, 0.0)
    for i in range(len(x)):
        sums = _with_row(sums, x[i], r[i])
    return sums


@kernel
def _with_row(sums: Sums, x: float, r: float) -> Sums:
    return Sums(sums.n + 1, sums.x + x, sums.xx + x * x, sums.r + r, sums.xr + x * r)


@kernel
def _without(a: Sums, b: Sums) -> Sums:
    return Sums(a.n - b.n, a.x - b.x, a.xx - b.xx, a.r - b.r, a.xr - b.xr)
