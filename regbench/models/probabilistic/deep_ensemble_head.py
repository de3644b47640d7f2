"""The head of a network whose two outputs give a Normal's mean and variance."""

from math import exp, log1p
from typing import TYPE_CHECKING

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.engine.network import Batch
from regbench.models.jit import kernel

if TYPE_CHECKING:
    from torch import Tensor

_LEAST_VARIANCE = 1e-6


def variance(output: Floats) -> Floats:
    """Return the variance that the second output stands for, by a softplus."""
    return np.asarray(np.logaddexp(0, output) + _LEAST_VARIANCE)


class NormalHead:
    """The negative log-likelihood, less its constant. It has no parameters."""

    def gradient(self, batch: Batch, own: Floats, own_gradient: Floats) -> None:
        _gradient(batch.outputs, batch.y, batch.output_gradient)

    def error(self, batch: Batch, own: Floats) -> float:
        mean, spread = batch.outputs[0], variance(batch.outputs[1])
        return float(np.sum(np.log(spread) + (batch.y - mean) ** 2 / spread) / 2)

    def torch_loss(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        return self.torch_error(outputs, x, y, own) / len(y)

    def torch_error(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        spread = outputs[:, 1].logaddexp(y.new_zeros(1)) + _LEAST_VARIANCE
        return (spread.log() + (y - outputs[:, 0]).square() / spread).sum() / 2


@kernel
def _gradient(outputs: Floats, y: Floats, output_gradient: Floats) -> None:
    for i in range(len(y)):
        raw = np.float64(outputs[1, i])
        softplus = max(raw, 0.0) + log1p(exp(-abs(raw)))
        precision, residual = 1 / (softplus + _LEAST_VARIANCE), outputs[0, i] - y[i]
        slope = precision * (1 - precision * residual**2) / 2
        output_gradient[0, i] = precision * residual / len(y)
        output_gradient[1, i] = slope * exp(raw - softplus) / len(y)
