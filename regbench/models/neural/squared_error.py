"""The head of a network whose one output is the prediction."""

from typing import TYPE_CHECKING

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.engine.network import Batch
from regbench.models.jit import kernel

if TYPE_CHECKING:
    from torch import Tensor


class SquaredErrorHead:
    """The mean squared error. It has no parameters."""

    def gradient(self, batch: Batch, own: Floats, own_gradient: Floats) -> None:
        _gradient(batch.outputs, batch.y, batch.output_gradient)

    def error(self, batch: Batch, own: Floats) -> float:
        return _error(batch.outputs, batch.y)

    def torch_loss(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        return (outputs[:, 0] - y).square().mean()

    def torch_error(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        return (outputs[:, 0] - y).square().sum()


@kernel
def _gradient(outputs: Floats, y: Floats, output_gradient: Floats) -> None:
    for i in range(len(y)):
        output_gradient[0, i] = np.float32(2 / len(y)) * (outputs[0, i] - y[i])


@kernel
def _error(outputs: Floats, y: Floats) -> float:
    error = 0.0
    for i in range(len(y)):
        error += (outputs[0, i] - y[i]) ** 2
    return error
