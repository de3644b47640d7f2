"""CRPS from a cdf alone: the integral of cdf² left of the target and (1 - cdf)² right of it.

Each row walks outwards from its target in steps of its own, which shrink at a kink or a narrow
mode and grow along a tail. All rows step together, so a model is only ever asked for one value per
row, and memory is a few dozen numbers per row however many steps are taken.

Each row's result is within 1e-6 of its value. Where a tail is nearly heavy enough to diverge, as in
a Student-t below 0.6 degrees of freedom, most of it is extrapolated, and it is within 1e-4.
"""

import numpy as np
from numpy.polynomial.chebyshev import chebpts2, chebvander

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError
from regbench.distributions.bisection import ROUNDING, check_rising
from regbench.distributions.rows import RowFunction

_STEP_ERROR = 1e-7
"""The error allowed in a step, as a share of the row's CRPS. The true error is far smaller."""
_MOST_STEPS = 5_000
_NEGLIGIBLE = 1e-9
_FAR = 1e18
"""Where integration stops, in units of the least CRPS. Heavy tails are still above rounding."""
_LEAST_POWER = 1.0001
"""The slowest decay that converges. 1 / distance diverges, and the excess allows for rounding."""

# Clenshaw-Curtis on [0, 1]. Its nodes include both ends, so no drop of a tail goes unseen.
_DEGREE = 16
_NODES = (chebpts2(_DEGREE + 1) + 1) / 2
_TO_SERIES = np.linalg.inv(chebvander(2 * _NODES - 1, _DEGREE))
_WEIGHTS = 1 / (1 - np.arange(0, _DEGREE + 1, 2) ** 2) @ _TO_SERIES[::2]


def integrated_crps(cdf: RowFunction, survival: RowFunction, y: Floats, least: Floats) -> Floats:
    """Integrate each row's CRPS. `least` is a positive lower bound on it, which sets the scale."""
    blur = np.spacing(np.abs(y)) / least
    left = _side(lambda distance: cdf(y - distance * least), blur)
    right = _side(lambda distance: survival(y + distance * least), blur)
    return (left + right) * least


def _side(tail: RowFunction, blur: Floats) -> Floats:
    """Integrate tail² over all distances. `blur` is the least distance that floats resolve."""
    total, end = _walk(tail, blur)
    is_far = end >= _FAR
    if not is_far.any():
        return total
    at_end, before = tail(end), tail(end / 1000)
    is_flat = is_far & (before == at_end)
    if (is_flat & (at_end > ROUNDING)).any():
        raise ModelError(f"its cdf stops {at_end[is_flat].max():g} short of running from 0 to 1")
    if is_flat.any():  # Rounding, such as of weights that do not quite sum to 1, is no tail.
        shortfall = np.where(is_flat, at_end, 0)
        total, _ = _walk(lambda distance: (tail(distance) - shortfall).clip(0), blur)
    goes_on = is_far & ~is_flat & (at_end > 0)
    total[goes_on] += _remainder(end[goes_on], at_end[goes_on], before[goes_on])
    return total


def _remainder(end: Floats, at_end: Floats, before: Floats) -> Floats:
    """Integrate beyond `end`, by the power law through the tail at `end` and at `end` / 1000."""
    power = 2 * np.log(before / at_end) / np.log(1000)
    infinite = np.full_like(end, np.inf)
    return np.asarray(np.divide(at_end**2 * end, power - 1, infinite, where=power > _LEAST_POWER))


def _walk(tail: RowFunction, blur: Floats) -> tuple[Floats, Floats]:
    """Integrate tail² until the rest is negligible or far away. Also return where it stopped."""
    total, start, step = np.zeros_like(blur), np.zeros_like(blur), np.full_like(blur, 16)
    at_start = tail(start)
    for _ in range(_MOST_STEPS):
        values = np.array([at_start, *(tail(start + node * step) for node in _NODES[1:])])
        check_rising(*values[::-1])
        squares = values**2
        error = step * np.abs(_TO_SERIES[-3:] @ squares).max(axis=0)
        allowed = _STEP_ERROR * np.maximum(total, 1) + blur
        is_taken = error <= allowed
        total = np.where(is_taken, total + step * (_WEIGHTS @ squares), total)
        start = np.where(is_taken, start + step, start)
        at_start = np.where(is_taken, values[-1], at_start)
        is_spent = (at_start < _NEGLIGIBLE) & (at_start**2 * start < _NEGLIGIBLE)
        is_done = is_spent | (start >= _FAR)
        if is_done.all():
            return total, start
        growth = 0.7 * (allowed / np.maximum(error, allowed / 1e6)) ** (1 / 8)
        step = np.where(is_done, 0, step * growth.clip(0.1))
    raise ModelError(
        "its cdf is too rough to integrate; compute it in float64, or return a Histogram if it "
        "is piecewise linear"
    )
