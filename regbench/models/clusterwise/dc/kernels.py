"""The two costly steps of an ADMM iteration, compiled. `constraints.py` has the plain versions."""

from typing import Any

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.engine.products import multiply, multiply_transposed
from regbench.models.jit import kernel

_BLOCK = 12
_ZERO = np.float32(0)


@kernel
def sweep(gaps: Floats, planes: Floats, points: Floats, sums: Floats, column_sums: Floats) -> None:
    """Update one part's `gaps` a few rows at a time, and take their sums while in cache."""
    buffer = np.empty_like(gaps[:_BLOCK])
    column_sums[:] = 0
    for start in range(0, len(gaps), _BLOCK):
        stop = min(start + _BLOCK, len(gaps))
        block = buffer[: stop - start]
        multiply(planes[start:stop], points, block)
        for i in range(start, stop):
            _widen(gaps[i], block[i - start], column_sums)
        multiply_transposed(block, points[:-1], sums[start:stop])


@kernel
def _widen(gaps: Floats, changes: Floats, totals: Floats) -> None:
    """Add `changes` to the positive part of `gaps`, and replace them by the new gaps' sizes."""
    for j in range(len(gaps)):
        gap = (gaps[j] if gaps[j] > _ZERO else _ZERO) + changes[j]
        gaps[j], changes[j] = gap, abs(gap)
        totals[j] += abs(gap)


@kernel
def bound(slopes: Floats, gamma: Floats, eta: Floats, pull: Floats, price: float) -> None:
    """Update the duals of the slopes' bounds. Each row of the arrays shares one bound."""
    for k in range(len(slopes)):
        wanted = slopes[k] + eta[k]
        limit = _limit(gamma[k], wanted, price)
        for i in range(len(wanted)):
            room = min(limit - gamma[k, i], abs(wanted[i]))
            size = max(abs(wanted[i]) + room, 0.0) / 2
            bounded = size if wanted[i] > 0 else -size
            gamma[k, i], eta[k, i] = size - room, wanted[i] - bounded
            pull[k, i] = bounded - eta[k, i]


@kernel
def _limit(gamma: Floats, wanted: Floats, price: float) -> Any:
    """The level that the knots `gamma +- wanted` exceed by `2 price` in all.

    Newton's method on a convex broken line: it rises to the root and ends there exactly.
    """
    limit, above = -np.inf, 2 * len(gamma) + 1
    while True:
        total, count = 0.0, 0
        for i in range(len(gamma)):
            one, other = gamma[i] + wanted[i], gamma[i] - wanted[i]
            total += (one if one > limit else 0.0) + (other if other > limit else 0.0)
            count += (one > limit) + (other > limit)
        if not 0 < count < above:
            return limit
        limit, above = (total - 2 * price) / count, count
