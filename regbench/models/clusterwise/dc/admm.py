"""The two-block ADMM of Siahkamari et al. (ICML 2022), without an inverse of size rows x rows.

A tensor's axes are (part, feature, row), as far as it has them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from regbench.models.clusterwise.dc.constraints import Convexity, SlopeBounds, block_rows


class Planes(NamedTuple):
    """Two convex functions, each the maximum of one plane per training row."""

    offsets: Tensor
    slopes: Tensor

    def parts(self, x: Tensor) -> Tensor:
        """Evaluate both functions at the columns of `x`."""
        blocks = torch.split(x.T, block_rows(self.offsets.shape[1], x.device))
        heights = ((block @ self.slopes).add_(self.offsets[:, None]) for block in blocks)
        return torch.hstack([each.amax(-1) for each in heights])

    def difference(self, x: Tensor) -> Tensor:
        return torch.sub(*self.parts(x))


def iterate(x: Tensor, y: Tensor, penalty: float, rho: float, compiled: bool) -> Iterator[Planes]:
    """Yield the planes after each iteration, without end.

    `x` and `y` must be centred, and on the CPU if `compiled`.
    """
    primal = PrimalStep(x, y, rho)
    convexity, bounds = Convexity(x, compiled), SlopeBounds(x, penalty / rho, compiled)
    theta, imbalance = x.new_zeros(2, *x.shape), x.new_zeros(2, len(y))
    while True:
        values, slopes = primal.solve(theta, imbalance)
        offsets = values - (slopes * x).sum(1)
        yield Planes(offsets, slopes)
        moments, row_sums, column_sums = convexity.update(values, offsets, slopes)
        theta = bounds.update(slopes).addcmul_(row_sums[:, None], x).sub_(moments)
        imbalance = row_sums - column_sums


class PrimalStep:
    """The first block: the value and slopes of both parts at every row, by least squares.

    Row i's slopes need S_i = (X'X + I + n x_i x_i')^-1. With B = (X'X + I)^-1, u_i = B x_i and
    g_i = S_i x_i, that is B - n u_i g_i'. Eliminating the slopes leaves one system for the sum
    of the parts' values and one for their difference. Each is diagonal plus rank 2p + 1.
    """

    def __init__(self, x: Tensor, y: Tensor, rho: float) -> None:
        self.x, self.n = x, (n := len(y))
        self.b = torch.linalg.inv(x @ x.T + torch.diag(x.new_ones(len(x))))
        self.u = self.b @ x
        self.g = g = self.u / (1 + n * (self.u * x).sum(0))
        self.to_sum_and_difference = x.new_tensor([[1, 1], [1, -1]])
        self.target = torch.stack([0 * y, 4 * y / rho])

        d, mean_s = (g * x).sum(0), self.b - self.u @ g.T
        left = -n * torch.vstack([g, x, torch.ones_like(y)])
        self.right = torch.vstack([x, g + mean_s @ x, -d - g.mean(1) @ x])
        self.diagonal = 2 * n - n * n * d + x.new_tensor([[0], [4 / rho]])
        left = left / self.diagonal[:, None]
        core = torch.diag(x.new_ones(len(self.right))) + left @ self.right.T
        self.correction = torch.linalg.solve(core, left).contiguous()  # Woodbury's identity.

    def solve(self, theta: Tensor, imbalance: Tensor) -> tuple[Tensor, Tensor]:
        """The values and slopes, given the constraints' pull on the slopes and on the values."""
        x, n = self.x, self.n
        leverage = (theta * self.g).sum(1).mul_(n)
        mean_pull = theta.sum(2) - leverage @ x.T
        pull = (leverage - leverage.mean(1, True) - imbalance).addmm_(mean_pull, self.u)
        plain = self.target.addmm(self.to_sum_and_difference, pull).div_(self.diagonal)
        solved = plain - ((plain @ self.right.T)[:, None] @ self.correction)[:, 0]
        values = (self.to_sum_and_difference @ solved).div_(2)

        shared = values @ x.T
        slopes = self.b @ (theta + shared[..., None])
        slopes.addcmul_(leverage.addmm_(shared, self.g, alpha=n)[:, None], self.u, value=-1)
        return values, slopes.addcmul_(values[:, None], self.g, value=n)
