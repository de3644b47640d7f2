"""The ADMM of `admm` for a GPU, with only those duals that are positive or may soon be."""

from collections.abc import Iterator
from itertools import count
from math import ceil

import torch
from torch import Tensor
from triton import next_power_of_2

from regbench.models.clusterwise.dc import gpu_kernels as kernels
from regbench.models.clusterwise.dc.admm import Planes, PrimalStep
from regbench.models.clusterwise.dc.duals import MARGIN, scan_interval
from regbench.models.clusterwise.dc.sparse import neighbours_together
from regbench.models.cuda import Graphs


def iterate_sparse(x: Tensor, y: Tensor, penalty: float, rho: float) -> Iterator[Planes]:
    """Yield the planes after each iteration, without end. They hold until the next is asked for.

    `x` and `y` must be standardised. The planes are not in the order of the rows.
    """
    solver, graphs = _Solver(*neighbours_together(x, y), penalty, rho), Graphs(x.device)
    next_scan = 1
    for iteration in count(1):
        scans = iteration == next_scan
        if scans:
            next_scan += scan_interval(iteration)
        yield graphs.call(solver.step, scans)


class _Solver:
    def __init__(self, x: Tensor, y: Tensor, penalty: float, rho: float) -> None:
        features, rows = x.shape
        self._x, self._points, self._primal = x, _as_points(x), PrimalStep(x, y, rho)
        self._price = x.new_tensor(penalty / rho)
        self._theta, self._gamma, self._eta = (x.new_zeros(2, features, rows) for _ in range(3))
        self._imbalance, self._limits = x.new_zeros(2, rows), x.new_zeros(2, features)
        bands = ceil(rows / kernels.BAND.value)
        self._duals = x.new_zeros(2, bands, rows, kernels.BAND.value, dtype=torch.float32)
        self._positive = x.new_zeros(2, bands, rows, dtype=torch.int8)
        self._partners = x.new_zeros(2, bands, rows, dtype=torch.int32)
        self._counts = x.new_zeros(2, bands, dtype=torch.int32)

    def step(self, scans: bool) -> Planes:
        x, (features, rows) = self._x, self._x.shape
        values, slopes = self._primal.solve(self._theta, self._imbalance)
        offsets = values - (slopes * x).sum(1)
        planes, lists = (values, offsets, slopes), (self._positive, self._partners, self._counts)
        grid, sizes = (self._counts.shape[1], 2), (rows, features, self._points.shape[1])
        if scans:
            kernels.scan[grid](self._points, *planes, *lists, MARGIN, *sizes)

        both = values + offsets  # `steps.sum_low_rank` explains this pull.
        low_rank = torch.sub(both.sum(1, True), both, alpha=rows)
        torch.addmm(low_rank, slopes.sum(2), x, out=self._imbalance)
        pulls = self._theta, self._imbalance
        kernels.advance[grid](
            self._points, x, *planes, values.sum(1), self._duals, *lists, *pulls, *sizes
        )
        kernels.add_bounds[(2 * features,)](
            slopes,
            self._gamma,
            self._eta,
            self._limits,
            self._price,
            self._theta,
            rows,
            num_warps=16,
        )
        return Planes(offsets, slopes)


def quick_difference(planes: Planes, x: Tensor) -> Tensor:
    """Return `planes.difference(x)` in float32, which is enough to choose among iterates."""
    points, (_, features, rows) = _as_points(x), planes.slopes.shape
    heights = points.new_empty(2, ceil(rows / kernels.POINTS.value), len(points))
    kernels.highest[heights.shape[1], 2](
        points, *planes, heights, len(points), rows, features, points.shape[1]
    )
    return torch.sub(*heights.amax(1)).double()


def _as_points(x: Tensor) -> Tensor:
    """Return the columns of `x` as float32 rows, padded to a width that the tensor cores take."""
    points = x.new_zeros(x.shape[1], max(16, next_power_of_2(len(x))), dtype=torch.float32)
    points[:, : len(x)] = x.T
    return points
