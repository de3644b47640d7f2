"""RealMLP's hidden layer, with its bias, parametric Mish and dropout compiled into one pass."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from regbench.core.arrays import Floats
from regbench.models.engine.kernels import drop_threshold, is_dropped
from regbench.models.engine.softmax import exp
from regbench.models.jit import kernel

f32 = np.float32

_LINEAR_FROM = f32(20)
"""Above this, Mish is the identity within float32's rounding."""


def hidden_layer(
    x: Tensor, weights: Tensor, bias: Tensor, share: Tensor, rate: float, seed: int
) -> Tensor:
    """Return `z + share * (mish(z) - z)` after dropout, where `z = x @ weights / √inputs + bias`.

    `x` has the shape (rows, inputs), and `bias` and `share` have one entry for each unit.
    """
    return _HiddenLayer.apply(x, weights, bias, share, rate, seed)  # type: ignore[no-any-return,no-untyped-call]


class _HiddenLayer(torch.autograd.Function):
    """NumPy multiplies the matrices, since PyTorch's BLAS leaves AVX-512 unused on AMD's CPUs."""

    @staticmethod
    def forward(ctx: Any, *arguments: Any) -> Tensor:
        *tensors, rate, seed = arguments
        x, weights, bias, share = (each.detach().contiguous().numpy() for each in tensors)
        ctx.factors = x, weights
        ctx.arguments = x @ weights, bias, share, f32(len(weights) ** -0.5), float(rate), seed
        return torch.from_numpy(_forward(*ctx.arguments))

    @staticmethod
    def backward(ctx: Any, *d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        x, weights = ctx.factors
        d_products, d_bias, d_share = _backward(d_outputs[0].contiguous().numpy(), *ctx.arguments)
        gradients = d_products @ weights.T, x.T @ d_products, d_bias, d_share
        return *map(torch.from_numpy, gradients), None, None


@kernel
def _mish(z: np.float32) -> tuple[np.float32, np.float32]:
    """Return z tanh(softplus(z)) and its derivative, from a single exponential."""
    e = exp(_LINEAR_FROM if z > _LINEAR_FROM else z)
    numerator = e * (e + f32(2))
    inverse = f32(1) / (numerator + f32(2))
    tanh = numerator * inverse
    tanh_slope = f32(4) * (e * inverse) * ((e + f32(1)) * inverse)
    return z * tanh, tanh + z * tanh_slope


@kernel
def _forward(
    products: Floats, bias: Floats, share: Floats, gain: np.float32, rate: float, seed: int
) -> Floats:
    threshold, scale = drop_threshold(rate), f32(1 / (1 - rate))
    rows, units = products.shape
    outputs = np.empty_like(products)
    for i in range(rows):
        for j in range(units):
            z = gain * products[i, j] + bias[j]
            kept = f32(0) if is_dropped(seed + i * units, j, threshold) else scale
            outputs[i, j] = kept * (z + share[j] * (_mish(z)[0] - z))
    return outputs


@kernel
def _backward(
    d_outputs: Floats,
    products: Floats,
    bias: Floats,
    share: Floats,
    gain: np.float32,
    rate: float,
    seed: int,
) -> tuple[Floats, Floats, Floats]:
    """Return the gradients of `products`, `bias` and `share`."""
    threshold, scale = drop_threshold(rate), f32(1 / (1 - rate))
    rows, units = products.shape
    d_products, d_bias, d_share = np.empty_like(products), np.zeros_like(bias), np.zeros_like(share)
    for i in range(rows):
        for j in range(units):
            z = gain * products[i, j] + bias[j]
            kept = f32(0) if is_dropped(seed + i * units, j, threshold) else scale
            d_output = kept * d_outputs[i, j]
            mish, slope = _mish(z)
            d_z = d_output * (f32(1) + share[j] * (slope - f32(1)))
            d_products[i, j] = gain * d_z
            d_bias[j] += d_z
            d_share[j] += d_output * (mish - z)
    return d_products, d_bias, d_share
