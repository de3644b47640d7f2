"""CG-CLR's head: a codebook of linear rules, and the routing and loss that join it to the proxy."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.models.engine.network import Batch
from regbench.models.engine.products import multiply, multiply_transposed
from regbench.models.jit import kernel

if TYPE_CHECKING:
    from torch import Tensor

_CODES_AT_ONCE = 24
"""The number of rules whose predictions for a batch stay in the first-level cache."""


@dataclass(frozen=True)
class CodebookHead:
    """CG-CLR's head, whose loss is fit + (1 + alignment) * align (equations 3 to 5).

    The network's outputs are a row's own coefficients; the head's parameters are the codebook.
    """

    alignment: float

    def gradient(self, batch: Batch, own: Floats, own_gradient: Floats) -> None:
        weight = 1.0 + self.alignment
        _gradient(batch.outputs, batch.x, batch.y, own, weight, batch.output_gradient, own_gradient)

    def error(self, batch: Batch, own: Floats) -> float:
        return _squared_error(batch.outputs, batch.x, batch.y, own)

    def torch_loss(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        proxy, coded = _torch_predictions(outputs, x, own)
        fit = (y - (proxy - proxy.detach() + coded.detach())).square().mean()
        return fit + (1 + self.alignment) * (proxy - coded).square().mean()

    def torch_error(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        return (y - _torch_predictions(outputs, x, own)[1]).square().sum()


def _torch_predictions(
    outputs: "Tensor", x: "Tensor", codebook: "Tensor"
) -> tuple["Tensor", "Tensor"]:
    proxy = (outputs * x).sum(dim=1)
    by_rule = x @ codebook.T
    nearest = (by_rule.detach() - proxy.detach()[:, None]).abs().argmin(dim=1, keepdim=True)
    return proxy, by_rule.gather(1, nearest)[:, 0]


@kernel
def _proxy(coefficients: Floats, x: Floats) -> Floats:
    proxy = np.zeros(x.shape[1], np.float32)
    for j in range(x.shape[0]):
        for i in range(x.shape[1]):
            proxy[i] += coefficients[j, i] * x[j, i]
    return proxy


@kernel
def _keep_nearest(
    predictions: Floats, first: int, proxy: Floats, nearest: Indices, gap: Floats
) -> None:
    """Update each row's nearest rule, with four rules to a pass and no branch."""
    for k in range(0, len(predictions), 4):
        for i in range(len(proxy)):
            code, least = nearest[i], gap[i]
            for step in range(4):
                line = np.uintp(min(k + step, len(predictions) - 1))
                difference = predictions[line, i] - proxy[i]
                closer = abs(difference) < abs(least)
                code = np.uint32(first + k + step) if closer else code
                least = difference if closer else least
            nearest[i], gap[i] = code, least


@kernel
def route(proxy: Floats, x: Floats, codebook: Floats) -> tuple[Indices, Floats]:
    """Each row's rule whose prediction is nearest the proxy's, and by how much it is higher."""
    nearest, gap = np.zeros(len(proxy), np.uint32), np.full(len(proxy), np.inf, np.float32)
    buffer = np.empty((min(_CODES_AT_ONCE, len(codebook)), len(proxy)), np.float32)
    for first in range(0, len(codebook), len(buffer)):
        codes = codebook[first : first + len(buffer)]
        multiply(codes, x, buffer[: len(codes)])
        _keep_nearest(buffer[: len(codes)], first, proxy, nearest, gap)
    return nearest, gap


@kernel
def _add_by_rule(weights: Floats, x: Floats, nearest: Indices, totals: Floats) -> None:
    """Sum the weighted rows of each rule. For a few rules a product beats scattering."""
    if len(totals) <= _CODES_AT_ONCE:
        by_rule = np.zeros((len(totals), len(weights)), np.float32)
        for i in range(len(weights)):
            by_rule[nearest[i], i] = weights[i]
        multiply_transposed(by_rule, x, totals)
        return
    totals[:] = 0
    for j in range(x.shape[0]):
        for i in range(len(weights)):
            totals[nearest[i], j] += weights[i] * x[j, i]


@kernel
def _gradient(
    coefficients: Floats,
    x: Floats,
    y: Floats,
    codebook: Floats,
    weight: float,
    coefficient_gradient: Floats,
    codebook_gradient: Floats,
) -> None:
    proxy = _proxy(coefficients, x)
    nearest, gap = route(proxy, x, codebook)
    align = np.float32(2 * weight / len(y)) * gap
    slope = np.float32(2 / len(y)) * (proxy + gap - y) - align
    for j in range(x.shape[0]):
        for i in range(len(y)):
            coefficient_gradient[j, i] = slope[i] * x[j, i]
    _add_by_rule(align, x, nearest, codebook_gradient)


@kernel
def _squared_error(coefficients: Floats, x: Floats, y: Floats, codebook: Floats) -> float:
    proxy = _proxy(coefficients, x)
    _, gap = route(proxy, x, codebook)
    error = 0.0
    for i in range(len(y)):
        error += (proxy[i] + gap[i] - y[i]) ** 2
    return error
