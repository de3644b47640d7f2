"""The steps of the sparse form that take one pass over the rows, compiled. They see one part.

A float64 matrix has axes (feature, row), and a float32 one has (row, feature).
"""

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.jit import kernel

_TILE = 64
"""The number of rows that are transposed at a time."""


@kernel
def weigh(theta: Floats, u: Floats, products: Floats, totals: Floats) -> None:
    """Fill `products` with each row's theta . u, and `totals` with the sum of the rows' thetas."""
    features, n = theta.shape
    products.fill(0)
    for k in range(features):
        total = 0.0
        for i in range(n):
            products[i] += theta[k, i] * u[k, i]
            total += theta[k, i]
        totals[k] = total


@kernel
def finish_planes(
    x: Floats, u: Floats, common: Floats, own: Floats, offsets: Floats, slopes: Floats
) -> None:
    """Add `common + own[i] u_i` to row i's slopes, and take slopes . x_i from its offset."""
    features, n = x.shape
    for k in range(features):
        for i in range(n):
            slope = slopes[k, i] + common[k] + own[i] * u[k, i]
            slopes[k, i] = slope
            offsets[i] -= slope * x[k, i]


@kernel
def pack(offsets: Floats, slopes: Floats, planes: Floats) -> None:
    """Write each row's slopes, then its offset, at the start of its row of `planes`."""
    features, n = slopes.shape
    for start in range(0, n, _TILE):
        for k in range(features):
            for i in range(np.uintp(start), np.uintp(min(start + _TILE, n))):
                planes[i, k] = slopes[k, i]
    for i in range(n):
        planes[i, features] = offsets[i]


@kernel
def sum_low_rank(
    x: Floats, values: Floats, offsets: Floats, slopes: Floats, theta: Floats, imbalance: Floats
) -> None:
    """Replace `theta` and `imbalance` by what `add_sums` would add for A = -c.

    That needs X'X a_i, which the equation that a_i was solved from gives without a product:
    X'X a_i = theta_i - a_i + n offset_i x_i + X'f.
    """
    features, n = x.shape
    total = values.sum()
    both = total + offsets.sum()
    for i in range(n):
        imbalance[i] = both - n * (offsets[i] + values[i])
    for k in range(features):
        slope = slopes[k].sum()
        for i in range(n):
            theta[k, i] += total * x[k, i] - slopes[k, i]
            imbalance[i] += slope * x[k, i]


@kernel
def add_sums(
    x: Floats, sums: Floats, column_sums: Floats, theta: Floats, imbalance: Floats
) -> None:
    """Add the pulls of a matrix A, given A X beside A 1, and A' 1."""
    features, n = x.shape
    row_sums = np.empty(n)
    for i in range(n):
        row_sums[i] = sums[i, features]
        imbalance[i] += row_sums[i] - column_sums[i]
    for start in range(0, n, _TILE):
        for k in range(features):
            for i in range(np.uintp(start), np.uintp(min(start + _TILE, n))):
                theta[k, i] += row_sums[i] * x[k, i] - sums[i, k]


@kernel
def add_bounds(
    slopes: Floats, gamma: Floats, eta: Floats, limits: Floats, price: float, theta: Floats
) -> None:
    """Update the bounds as `kernels.bound` does, from the last `limits`, adding to `theta`."""
    features, n = slopes.shape
    for k in range(features):
        for i in range(n):
            eta[k, i] += slopes[k, i]
        limits[k] = limit = _limit(gamma[k], eta[k], price, limits[k])
        for i in range(n):
            wanted = eta[k, i]
            room = limit - gamma[k, i]
            room = room if room < abs(wanted) else abs(wanted)
            size = (abs(wanted) + room) / 2
            size = size if size > 0 else 0.0
            bounded = size if wanted > 0 else -size
            gamma[k, i], eta[k, i] = size - room, wanted - bounded
            theta[k, i] += 2 * bounded - wanted


@kernel
def _limit(gamma: Floats, wanted: Floats, price: float, guess: float) -> float:
    """The level that the knots `gamma +- wanted` exceed by `2 price` in all.

    Newton's method on a convex broken line. One step from any guess that is below a knot lands at
    or below the root, and from there it rises to the root and ends there exactly.
    """
    limit, above, steps = guess, 0, 0
    while True:
        total, count = 0.0, 0
        for i in range(len(gamma)):
            one, other = gamma[i] + wanted[i], gamma[i] - wanted[i]
            total += (one if one > limit else 0.0) + (other if other > limit else 0.0)
            count += (one > limit) + (other > limit)
        if count == 0 and steps == 0:
            limit = -np.inf
        elif count in (0, above) or (steps > 1 and count > above):
            return limit
        else:
            limit, above = (total - 2 * price) / count, count
        steps += 1
