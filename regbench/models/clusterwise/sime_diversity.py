"""S-IME's diversity loss: an expert should resemble itself on noisy rows more than the others.

With S the cosine between two vectors of predictions for a batch, the loss is

    max(0, sum over k of [ln sum over l != k of exp(S(f_k, f_l) / T) - S(f_k, noisy f_k) / T]).

The experts are linear, so the compiled form gets every cosine from Gram matrices of the batch.
A pair of experts then costs one product per feature, and not one per row.
"""

from typing import TYPE_CHECKING

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.engine.products import multiply, multiply_transposed
from regbench.models.engine.softmax import exp
from regbench.models.jit import kernel

if TYPE_CHECKING:
    from torch import Tensor

f32 = np.float32

_TEMPERATURE = 0.2
_GUARD = 1e-3
"""What is added to a squared norm, which the Gram matrix's rounding could leave below zero."""
_EXPERTS_AT_ONCE = 48
"""The number of rows of the K x K similarities that are held at a time."""


def torch_diversity(experts: "Tensor", x: "Tensor", noisy: "Tensor") -> "Tensor":
    import torch

    clean, perturbed = (
        f / (f.square().sum(dim=0) + _GUARD).sqrt() for f in (x @ experts.T, noisy @ experts.T)
    )
    itself = torch.eye(len(experts), dtype=torch.bool, device=x.device)
    others = ((clean / _TEMPERATURE).T @ clean).masked_fill(itself, -np.inf).logsumexp(dim=1)
    return (others.sum() - (clean * perturbed).sum() / _TEMPERATURE).relu()


@kernel
def _times_gram(experts: Floats, a: Floats, b: Floats) -> Floats:
    """Return `experts @ G`, where G is the symmetric part of `a @ b.T`."""
    gram, product = np.empty((len(a), len(a)), f32), np.empty_like(experts)
    multiply_transposed(a, b, gram)
    for i in range(len(gram)):
        for j in range(i):
            gram[i, j] = gram[j, i] = f32(0.5) * (gram[i, j] + gram[j, i])
    multiply(experts, gram, product)
    return product


@kernel
def _dot(a: Floats, b: Floats) -> np.float32:
    total = f32(0)
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@kernel
def _inverse_norm(expert: Floats, times_gram: Floats) -> np.float32:
    return f32(1 / np.sqrt(max(float(_dot(expert, times_gram)), 0.0) + _GUARD))


@kernel
def _crowding(unit: Floats, dual: Floats) -> tuple[float, Floats]:
    """The sum of the logarithms, and T times its gradient in `unit`.

    The cosines are `unit.T @ dual`: both are (features, experts), and `dual` is `G @ unit`.
    """
    features, count = unit.shape
    total, pull, received = 0.0, np.zeros_like(unit), np.empty_like(unit)
    for first in range(0, count, _EXPERTS_AT_ONCE):
        size = min(_EXPERTS_AT_ONCE, count - first)
        shares, given = np.empty((size, count), f32), np.empty((size, features), f32)
        multiply(unit[:, first : first + size].copy().T, dual, shares)
        for k in range(size):
            line, mass = shares[k], f32(0)
            line[first + k] = -np.inf
            for other in range(count):
                line[other] = exp(line[other] * f32(1 / _TEMPERATURE))
                mass += line[other]
            total += np.log(mass)
            for other in range(count):
                line[other] *= f32(1) / mass
        multiply_transposed(shares, dual, given)
        multiply(dual[:, first : first + size].copy(), shares, received)
        for j in range(features):
            for other in range(count):
                pull[j, other] += received[j, other]
            for k in range(size):
                pull[j, first + k] += given[k, j]
    return total, pull


@kernel
def add_diversity_gradient(
    experts: Floats, x: Floats, noisy: Floats, weight: float, gradient: Floats
) -> None:
    """Add `weight` times the gradient of the loss, for two experts or more."""
    count, features = experts.shape
    clean, mixed = _times_gram(experts, x, x), _times_gram(experts, x, noisy)
    perturbed = _times_gram(experts, noisy, noisy)
    unit, dual = np.empty((features, count), f32), np.empty((features, count), f32)
    scale, noisy_scale, cosine = np.empty(count, f32), np.empty(count, f32), np.empty(count, f32)
    for k in range(count):
        scale[k] = _inverse_norm(experts[k], clean[k])
        noisy_scale[k] = _inverse_norm(experts[k], perturbed[k])
        cosine[k] = _dot(experts[k], mixed[k]) * scale[k] * noisy_scale[k]
        for j in range(features):
            unit[j, k], dual[j, k] = experts[k, j] * scale[k], clean[k, j] * scale[k]

    crowding, pull = _crowding(unit, dual)
    if crowding <= cosine.sum() / _TEMPERATURE:
        return
    for k in range(count):
        radial = _dot(pull[:, k], unit[:, k])
        for j in range(features):
            apart = (pull[j, k] - radial * dual[j, k]) * scale[k]
            norms = clean[k, j] * scale[k] ** 2 + perturbed[k, j] * noisy_scale[k] ** 2
            steady = 2 * mixed[k, j] * scale[k] * noisy_scale[k] - cosine[k] * norms
            gradient[k, j] += weight / _TEMPERATURE * (apart - steady)
