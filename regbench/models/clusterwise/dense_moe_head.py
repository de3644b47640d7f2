"""Dense MoE's head: linear experts, averaged by a softmax of the network's outputs."""

from typing import TYPE_CHECKING

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.engine.network import Batch
from regbench.models.engine.products import multiply, multiply_transposed
from regbench.models.engine.softmax import softmax
from regbench.models.jit import kernel

if TYPE_CHECKING:
    from torch import Tensor


class DenseMoEHead:
    """The mean squared error of the soft sum. The head's parameters are the experts."""

    def gradient(self, batch: Batch, own: Floats, own_gradient: Floats) -> None:
        _gradient(batch.outputs, batch.x, batch.y, own, batch.output_gradient, own_gradient)

    def error(self, batch: Batch, own: Floats) -> float:
        return _squared_error(batch.outputs, batch.x, batch.y, own)

    def torch_loss(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        return self.torch_error(outputs, x, y, own) / len(y)

    def torch_error(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        return ((outputs.softmax(dim=1) * (x @ own.T)).sum(dim=1) - y).square().sum()


@kernel
def _blend(gate: Floats, x: Floats, experts: Floats) -> tuple[Floats, Floats]:
    """Turn logits into the gate; return the experts' predictions and their soft sum."""
    softmax(gate)
    predictions, blend = np.empty_like(gate), np.zeros(x.shape[1], np.float32)
    multiply(experts, x, predictions)
    for k in range(len(experts)):
        for i in range(len(blend)):
            blend[i] += gate[k, i] * predictions[k, i]
    return predictions, blend


@kernel
def _gradient(
    gate: Floats,
    x: Floats,
    y: Floats,
    experts: Floats,
    logit_gradient: Floats,
    expert_gradient: Floats,
) -> None:
    predictions, blend = _blend(gate, x, experts)
    for k in range(len(experts)):
        for i in range(len(y)):
            slope = np.float32(2 / len(y)) * (blend[i] - y[i]) * gate[k, i]
            logit_gradient[k, i] = slope * (predictions[k, i] - blend[i])
            predictions[k, i] = slope  # From here on, their gradient.
    multiply_transposed(predictions, x, expert_gradient)


@kernel
def _squared_error(gate: Floats, x: Floats, y: Floats, experts: Floats) -> float:
    _, blend = _blend(gate, x, experts)
    error = 0.0
    for i in range(len(y)):
        error += (blend[i] - y[i]) ** 2
    return error
