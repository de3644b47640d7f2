"""The ADMM of `admm` for a CPU, with only those duals that are positive or may soon be."""

from collections.abc import Iterator

import numpy as np
import torch
from scipy.spatial import KDTree
from torch import Tensor

from regbench.core.arrays import Floats
from regbench.models.clusterwise.dc import pairs, steps
from regbench.models.clusterwise.dc.admm import Planes, PrimalStep
from regbench.models.clusterwise.dc.duals import Duals


def iterate_sparse(x: Tensor, y: Tensor, penalty: float, rho: float) -> Iterator[Planes]:
    """Yield the planes after each iteration, without end. Each overwrites the last.

    `x` and `y` must be standardised. The planes are not in the order of the rows.
    """
    x, y = neighbours_together(x, y)
    primal = _CompiledPrimalStep(PrimalStep(x, y, rho))
    duals = [Duals(x.numpy()), Duals(x.numpy())]
    theta, slopes, gamma, eta = np.zeros((4, 2, *x.shape))
    imbalance, offsets = np.zeros((2, 2, len(y)))
    limits = np.zeros((2, len(x)))
    planes = Planes(torch.from_numpy(offsets), torch.from_numpy(slopes))
    while True:
        values = primal.solve(theta, imbalance, offsets, slopes)
        yield planes
        for q in range(2):
            duals[q].update(values[q], offsets[q], slopes[q], theta[q], imbalance[q])
            steps.add_bounds(slopes[q], gamma[q], eta[q], limits[q], penalty / rho, theta[q])


def neighbours_together(x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    """Put close rows next to each other. They share most of their partners, which stay in cache."""
    order = torch.tensor(KDTree(x.numpy(force=True).T).indices, device=x.device)
    return x[:, order].contiguous(), y[order]


class _CompiledPrimalStep:
    """Does the work of `PrimalStep.solve` in fewer passes over memory."""

    def __init__(self, plain: PrimalStep) -> None:
        self._x, self._u, self._b, self._mix = (
            each.contiguous().numpy()
            for each in (plain.x, plain.u, plain.b, plain.to_sum_and_difference)
        )
        self._target, self._diagonal, self._right, self._correction = (
            each.numpy() for each in (plain.target, plain.diagonal, plain.right, plain.correction)
        )
        self._scale = 1 / (1 / plain.n + (self._u * self._x).sum(0))  # n g_i = scale_i u_i

    def solve(self, theta: Floats, imbalance: Floats, offsets: Floats, slopes: Floats) -> Floats:
        """Fill `offsets` and `slopes`, and return the values."""
        x, u = self._x, self._u
        leverage, totals = np.empty_like(offsets), np.empty((2, len(x)))
        for q in range(2):
            steps.weigh(theta[q], u, leverage[q], totals[q])
        leverage *= self._scale
        pull = leverage - leverage.mean(1)[:, None] - imbalance
        for q in range(2):
            pull[q] += (totals[q] - x @ leverage[q]) @ u
        solved = (self._target + self._mix @ pull) / self._diagonal
        for each, correction in zip(solved, self._correction, strict=True):
            each -= self._right @ each @ correction
        values: Floats = self._mix @ solved / 2

        offsets[:] = values
        for q in range(2):
            shared = x @ values[q]
            own = self._scale * (values[q] - shared @ u) - leverage[q]
            np.matmul(self._b, theta[q], out=slopes[q])
            steps.finish_planes(x, u, self._b @ shared, own, offsets[q], slopes[q])
        return values


def quick_difference(planes: Planes, x: Tensor) -> Tensor:
    """Return `planes.difference(x)` in float32, which is enough to choose among iterates."""
    features, rows = x.shape
    panels = pairs.panels_of(np.vstack([x.numpy(), np.ones(rows)]))
    packed = np.empty((planes.offsets.shape[1], features + 1), np.float32)
    heights = []
    for offsets, slopes in zip(*planes, strict=True):
        steps.pack(offsets.numpy(), slopes.numpy(), packed)
        heights.append(pairs.highest(packed, panels)[:rows])
    return torch.from_numpy(heights[0] - heights[1]).double()
