"""Exact and sparse inference for a Gaussian process, with gradients in closed form.

Autograd would keep several matrices of rows by points, where these work a block at a time.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, cast

import torch
from torch import Tensor
from torch.linalg import cholesky, solve_triangular

JITTER = 1e-6
BLOCK_ROWS = 1024


@dataclass(frozen=True, eq=False)
class Kernel:
    """A squared exponential with a length per feature, plus noise. Both scales are variances."""

    lengths: Tensor
    signal: Tensor
    noise: Tensor

    @classmethod
    def from_logs(cls, logs: Tensor) -> "Kernel":
        return cls(logs[:-2].exp(), logs[-2].exp(), logs[-1].exp())

    def __call__(self, A: Tensor, B: Tensor) -> Tensor:
        """Return the covariances between the rows of A and B, without the noise."""
        A, B = A / self.lengths, B / self.lengths
        exponent = (A @ B.T).sub_(A.square().sum(1)[:, None] / 2).sub_(B.square().sum(1) / 2)
        # The lower limit keeps products of covariances from being subnormal, which is very slow.
        return exponent.clamp_(-100, 0).exp_().mul_(self.signal)

    def gradient(self, A: Tensor, B: Tensor, weighted: Tensor) -> Tensor:
        """Differentiate by the log lengths and log signal, given covariances times derivatives."""
        A, B = A / self.lengths, B / self.lengths
        by_row, by_column = weighted.sum(1), weighted.sum(0)
        lengths = by_row @ A.square() + by_column @ B.square() - 2 * (A * (weighted @ B)).sum(0)
        return torch.cat([lengths, by_row.sum()[None]])


class Posterior(NamedTuple):
    """A fitted process. For covariances k to `points`: mean k'weights, explained |root k|**2."""

    points: Tensor
    weights: Tensor
    root: Tensor


class Exact:
    """The marginal likelihood. `loss` is its negative logarithm, without the constant."""

    def __init__(self, X: Tensor, y: Tensor, kernel: Kernel) -> None:
        self.kernel, self.X = kernel, X
        self.K = kernel(X, X)
        self.L = _cholesky(self.K, kernel.noise + JITTER)
        self.weights = torch.cholesky_solve(y[:, None], self.L)[:, 0]
        self.loss = y @ self.weights / 2 + self.L.diagonal().log().sum()

    def gradient(self) -> Tensor:
        """Return the gradient of `loss` by the kernel's logarithms."""
        # The inverse is symmetric; transposed, it is laid out like K.
        twice = torch.cholesky_inverse(self.L).T.addr_(self.weights, self.weights, alpha=-1)
        noise = self.kernel.noise * twice.trace()
        return (
            torch.cat([self.kernel.gradient(self.X, self.X, twice.mul_(self.K)), noise[None]]) / 2
        )

    def posterior(self) -> Posterior:
        return Posterior(self.X, self.weights, _inverse(self.L))


class Sparse:
    """Titsias's (2009) lower bound on the marginal likelihood, for the inducing points Z.

    With L the Cholesky factor of K(Z, Z), the bound is that of a linear model on the features
    V = L^-1 K(Z, X), less the variance that they leave out. B is that model's posterior precision.
    """

    def __init__(self, X: Tensor, y: Tensor, Z: Tensor, kernel: Kernel) -> None:
        self.kernel, self.X, self.y, self.Z = kernel, X, y, Z
        self.K = kernel(Z, Z)
        self.L = _cholesky(self.K, JITTER)
        self.B, moment = torch.zeros_like(self.K), Z.new_zeros(len(Z))
        for _, targets, _, V in self._blocks():
            self.B.addmm_(V, V.T)
            moment += V @ targets
        self.left_out = len(y) * kernel.signal - self.B.trace()
        self.B.div_(kernel.noise).diagonal().add_(1)
        self.LB = cholesky(self.B)
        self.coef = torch.cholesky_solve(moment[:, None], self.LB)[:, 0] / kernel.noise
        misfit = (y @ y - moment @ self.coef + self.left_out) / kernel.noise
        self.loss = (misfit + len(y) * kernel.noise.log()) / 2 + self.LB.diagonal().log().sum()

    def gradient(self) -> Tensor:
        """Return the gradient of `loss` by the kernel's logarithms."""
        kernel, rows, noise = self.kernel, len(self.y), self.kernel.noise
        identity, inverse = _identity(self.L), _inverse(self.L)
        shrinkage = torch.cholesky_inverse(self.LB) - identity
        by_K = inverse.T @ torch.addr(self.B + shrinkage - identity, self.coef, self.coef) @ inverse
        gradient = kernel.gradient(self.Z, self.Z, by_K * self.K / 2)
        gradient[-1] += rows * kernel.signal / noise / 2
        by_V, weights = inverse.T @ shrinkage, inverse.T @ self.coef
        squares = self.left_out.clone()
        for features, targets, K, V in self._blocks():
            errors = self.coef @ V - targets
            squares += errors @ errors
            weighted = (V.T @ by_V.T).addr_(errors, weights).mul_(K)
            gradient += kernel.gradient(features, self.Z, weighted) / noise
        return torch.cat([gradient, (rows + shrinkage.trace() - squares / noise)[None] / 2])

    def posterior(self) -> Posterior:
        precisions, axes = torch.linalg.eigh(self.B)
        explained = (1 - 1 / precisions).clamp(min=0).sqrt()
        inverse = _inverse(self.L)
        return Posterior(self.Z, inverse.T @ self.coef, (axes * explained).T @ inverse)

    def _blocks(self) -> Iterator[tuple[Tensor, Tensor, Tensor, Tensor]]:
        """A block's features, targets, K(X, Z) and V."""
        for X, y in zip(blocks(self.X), blocks(self.y), strict=True):
            K = self.kernel(X, self.Z)
            yield X, y, K, solve_triangular(self.L, K.T, upper=False)


def blocks(rows: Tensor) -> tuple[Tensor, ...]:
    return torch.split(rows, BLOCK_ROWS)


def _cholesky(K: Tensor, diagonal: Tensor | float) -> Tensor:
    K = K.clone()
    K.diagonal().add_(diagonal)
    return cast(Tensor, cholesky(K))


def _inverse(L: Tensor) -> Tensor:
    return cast(Tensor, solve_triangular(L, _identity(L), upper=False))


def _identity(like: Tensor) -> Tensor:
    return torch.eye(len(like), dtype=like.dtype, device=like.device)
