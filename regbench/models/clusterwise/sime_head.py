"""S-IME's head: linear experts, the gate's softmax over them, and the losses that join the two."""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, log
from typing import TYPE_CHECKING

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.clusterwise.sime_diversity import add_diversity_gradient, torch_diversity
from regbench.models.engine.network import Batch
from regbench.models.engine.products import multiply, multiply_transposed
from regbench.models.engine.softmax import softmax
from regbench.models.jit import kernel

if TYPE_CHECKING:
    from torch import Tensor

f32 = np.float32

_NOISE_MEAN = 0.1


@dataclass(frozen=True)
class SIMEHead:
    """S-IME's head, whose loss is the mixture's negative log-likelihood plus three terms.

    The network's outputs are a logit per expert and then an auxiliary prediction. The head's
    parameters are the experts. The validation error is that of each row's top expert alone.
    """

    noise: Callable[[tuple[int, int]], Floats] | None = None
    """Standard Normal float32 draws, as (features, rows), or None for no diversity loss."""
    utilisation: float = 0.0
    diversity: float = 0.0
    accuracy: float = 0.0
    frozen_experts: bool = False

    def gradient(self, batch: Batch, own: Floats, own_gradient: Floats) -> None:
        x, weights = batch.x, (float(self.utilisation), float(self.accuracy))
        slopes = _gradient(batch.outputs, x, batch.y, own, *weights, batch.output_gradient)
        if self.frozen_experts:
            own_gradient[:] = 0
            return
        multiply_transposed(slopes, x, own_gradient)
        if self.noise and len(own) > 1:
            noisy = _perturbed(x, self.noise((len(x) - 1, len(batch.y))))
            add_diversity_gradient(own, x, noisy, float(self.diversity), own_gradient)

    def error(self, batch: Batch, own: Floats) -> float:
        return _squared_error(batch.outputs, batch.x, batch.y, own)

    def torch_loss(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        experts = own.detach() if self.frozen_experts else own
        log_gate = outputs[:, :-1].log_softmax(dim=1)
        joint = log_gate - log(len(own)) - (y[:, None] - x @ experts.T).square() / 2
        loss = -joint.logsumexp(dim=1).mean()
        usage = log_gate.exp().mean(dim=0)
        loss = loss + self.utilisation * ((-usage).exp() - exp(-1)).mean()
        loss = loss + self.accuracy * (outputs[:, -1] - y).square().mean()
        if self.noise and len(own) > 1:
            import torch

            noise = torch.as_tensor(self.noise((x.shape[1] - 1, len(y))))
            noise = noise.to(x.device, non_blocking=True)
            noisy = torch.hstack([x[:, :-1] + (noise.T + _NOISE_MEAN), x[:, -1:]])
            loss = loss + self.diversity * torch_diversity(experts, x, noisy)
        return loss

    def torch_error(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        return ((own[outputs[:, :-1].argmax(dim=1)] * x).sum(dim=1) - y).square().sum()


@kernel
def _perturbed(x: Floats, noise: Floats) -> Floats:
    noisy = x.copy()
    for j in range(noise.shape[0]):
        for i in range(noise.shape[1]):
            noisy[j, i] += noise[j, i] + f32(_NOISE_MEAN)
    return noisy


@kernel
def _utilisation_slopes(gate: Floats, weight: float) -> tuple[Floats, Floats]:
    """The term's slope in each expert's summed gate, and each row's gate-weighted mean of that."""
    count, rows = gate.shape
    slopes, means = np.empty(count, f32), np.zeros(rows, f32)
    for k in range(count):
        usage = f32(0)
        for i in range(rows):
            usage += gate[k, i]
        slope = slopes[k] = f32(-weight * np.exp(-usage / rows) / count)
        for i in range(rows):
            means[i] += slope * gate[k, i]
    return slopes, means


@kernel
def _gradient(
    outputs: Floats,
    x: Floats,
    y: Floats,
    experts: Floats,
    utilisation: float,
    accuracy: float,
    output_gradient: Floats,
) -> Floats:
    """Fill `output_gradient`, and return the gradient of the experts' predictions.

    With K in the thousands the buffers outgrow the cache, so they are reused: the logits give
    way to the gate, and the posterior and the predictions to the gradients.
    """
    count, share = len(experts), f32(1 / len(y))
    gate, posterior = outputs[:count], output_gradient[:count]
    predictions = np.empty_like(gate)
    multiply(experts, x, predictions)
    for k in range(count):
        for i in range(len(y)):
            residual = predictions[k, i] - y[i]
            posterior[k, i] = gate[k, i] - f32(0.5) * residual * residual
    softmax(posterior)
    softmax(gate)
    slopes, means = _utilisation_slopes(gate, utilisation)
    for k in range(count):
        slope = f32(1) + slopes[k]
        for i in range(len(y)):
            predictions[k, i] = share * posterior[k, i] * (predictions[k, i] - y[i])
            posterior[k, i] = share * (gate[k, i] * (slope - means[i]) - posterior[k, i])
    for i in range(len(y)):
        output_gradient[count, i] = f32(2 * accuracy) * share * (outputs[count, i] - y[i])
    return predictions


@kernel
def _squared_error(outputs: Floats, x: Floats, y: Floats, experts: Floats) -> float:
    top, chosen = outputs[0].copy(), np.zeros(len(y), np.uint32)
    for k in range(1, len(experts)):
        for i in range(len(y)):
            higher = outputs[k, i] > top[i]
            chosen[i] = np.uint32(k) if higher else chosen[i]
            top[i] = outputs[k, i] if higher else top[i]
    error = 0.0
    for i in range(len(y)):
        # A gate that has diverged must not pass for one that chooses the first expert.
        residual = -y[i] if np.isfinite(top[i]) else f32(np.nan)
        for j in range(len(x)):
            residual += experts[chosen[i], j] * x[j, i]
        error += float(residual**2)
    return error
