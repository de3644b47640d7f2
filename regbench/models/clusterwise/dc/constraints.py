"""The second block of the ADMM: slacks and duals of the two kinds of constraint.

A tensor's axes are (part, feature, row), as far as it has them.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from regbench.models.clusterwise.dc import kernels

_CACHE_LINE = 16
"""The float32s in a cache line. Rows that start on one are swept a quarter faster."""


def block_rows(columns: int, device: torch.device) -> int:
    """How many rows of a wide matrix to take at a time."""
    return max(64, (2**17 if device.type == "cpu" else 2**25) // columns)


class Convexity:
    """The constraints c_ij <= 0: the plane of row i passes below the value of row j.

    A constraint's slack and scaled dual are never both positive, so one number, its gap, holds
    them as its negative and positive part. The gaps are all the memory that grows as rows^2.
    """

    def __init__(self, x: Tensor, compiled: bool) -> None:
        features, rows = x.shape
        width = rows + -rows % _CACHE_LINE  # The extra points are zero, and so stay their gaps.
        gaps = x.new_zeros(2, rows, width, dtype=torch.float32)
        # c_ij is the product of (slopes_i, offset_i, -1) and (x_j, 1, value_j).
        planes = gaps.new_full((2, rows, features + 2), -1)
        points = gaps.new_zeros(2, features + 2, width)
        points[:, :-2, :rows], points[:, -2, :rows] = x, 1
        sums, column_sums = gaps.new_empty(2, rows, features + 1), gaps.new_empty(2, width)
        self._inputs = points[:, -1, :rows], planes[..., -2], planes[..., :-2].mT
        self._outputs = sums[..., :-1].mT, sums[..., -1], column_sums[:, :rows]
        self._sweeps: list[Callable[[], None]] = [
            partial(kernels.sweep, *(each.numpy() for each in part))
            if compiled
            else partial(_sweep, *part)
            for part in zip(gaps, planes, points, sums, column_sums, strict=True)
        ]

    def update(self, values: Tensor, offsets: Tensor, slopes: Tensor) -> tuple[Tensor, ...]:
        """Set each gap to its positive part plus c_ij. For A = |gaps|, return A X, A 1 and A' 1."""
        for place, given in zip(self._inputs, (values, offsets, slopes), strict=True):
            place.copy_(given)
        for sweep in self._sweeps:
            sweep()
        return self._outputs


def _sweep(gaps: Tensor, planes: Tensor, points: Tensor, sums: Tensor, column_sums: Tensor) -> None:
    column_sums.zero_()
    height = block_rows(len(gaps), gaps.device)
    for start in range(0, len(gaps), height):
        rows = slice(start, start + height)
        sizes = gaps[rows].relu_().addmm_(planes[rows], points).abs()
        sums[rows] = sizes @ points[:-1].T
        column_sums += sizes.sum(0)


class SlopeBounds:
    """The constraints |a_il| <= L_l, where each bound L_l costs `price`."""

    def __init__(self, x: Tensor, price: float, compiled: bool) -> None:
        self._price, self._compiled = price, compiled
        self._gamma, self._eta = x.new_zeros(2, 2 * len(x), x.shape[1])

    def update(self, slopes: Tensor) -> Tensor:
        """Return where the bounded copy of the slopes, less its dual, pulls them next."""
        pull = torch.empty_like(self._eta)
        state = slopes.flatten(0, 1), self._gamma, self._eta, pull
        if self._compiled:
            slope_rows, gamma, eta, pulls = (each.numpy() for each in state)
            kernels.bound(slope_rows, gamma, eta, pulls, self._price)
        else:
            _bound(*state, self._price)
        return pull.view_as(slopes)


def _bound(slopes: Tensor, gamma: Tensor, eta: Tensor, pull: Tensor, price: float) -> None:
    wanted = slopes + eta
    knots = torch.hstack([gamma + wanted, gamma - wanted]).sort(descending=True).values
    limit = ((knots.cumsum(1) - 2 * price) / torch.ones_like(knots).cumsum(1)).amax(1, True)
    room = torch.minimum(limit - gamma, wanted.abs())
    size = (wanted.abs() + room).relu() / 2
    bounded = size * wanted.sign()
    gamma[:], eta[:] = size - room, wanted - bounded
    pull[:] = bounded - eta
