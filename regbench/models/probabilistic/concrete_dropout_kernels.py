"""The compiled step of concrete dropout, in float32.

The buffers are laid out as the trainer's are. A layer's block of `activations` holds its inputs
after masking, and its block of `draws` goes from uniform draws to the share of each input kept.
"""

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.models.engine.kernels import gather
from regbench.models.engine.products import multiply, multiply_transposed
from regbench.models.jit import kernel

f32 = np.float32

SHARPNESS = 10
"""One over the relaxation's temperature. It is whole, so a power stands in for exp and log."""
GUARD = 1e-7
"""A small number that keeps the odds of a uniform draw finite and positive."""


@kernel
def _block(flat: Floats, start: int, height: int, width: int) -> Floats:
    return flat[start : start + height * width].reshape(height, width)


@kernel
def _mask(inputs: Floats, draws: Floats, odds: np.float32) -> None:
    """Multiply by the relaxed mask. For a rate p with these odds, 1 / (1 - p) is 1 + odds."""
    for i in range(len(inputs)):
        ratio = odds * (draws[i] + f32(GUARD)) / (f32(1) - draws[i] + f32(GUARD))
        # Beyond these bounds float32 sees no change, and the power would overflow or go subnormal.
        ratio = min(max(ratio, f32(1 / 8)), f32(8))
        draws[i] = f32(1) / (f32(1) + f32(ratio**SHARPNESS))
        inputs[i] *= draws[i] * (f32(1) + odds)


@kernel
def _unmask(delta: Floats, masked: Floats, kept: Floats, odds: np.float32) -> np.float32:
    """Take a gradient back through the mask and a ReLU. Returns that of the rate's logit."""
    rate, total = odds / (f32(1) + odds), f32(0)
    for i in range(len(delta)):
        total += delta[i] * masked[i] * (rate - f32(SHARPNESS) * (f32(1) - kept[i]))
        delta[i] *= kept[i] * (f32(1) + odds if masked[i] > f32(0) else f32(0))
    return total


@kernel
def _forward(
    weights: Floats, logits: Floats, widths: Indices, rows: int, activations: Floats, draws: Floats
) -> None:
    weight = start = 0
    for layer in range(len(widths) - 1):
        below, units = widths[layer], widths[layer + 1]
        end = start + below * rows
        _mask(activations[start:end], draws[start:end], np.exp(logits[layer]))
        matrix = _block(weights, weight, units, below)
        outputs = _block(activations, end, units, rows)
        multiply(matrix, _block(activations, start, below, rows), outputs)
        floor = f32(0) if layer < len(widths) - 2 else f32(-np.inf)
        for j in range(units):
            bias = weights[weight + matrix.size + j]
            for i in range(rows):
                value = outputs[j, i] + bias
                outputs[j, i] = floor if value < floor else value
        weight, start = weight + matrix.size + units, end


@kernel
def _noise(means: Floats, y: Floats, log_variance: np.float32, delta: Floats) -> np.float32:
    """Fill the data term's gradient in the means, and return that in the log-variance."""
    precision, squares = np.exp(-log_variance) / f32(len(y)), f32(0)
    for i in range(len(y)):
        residual = means[i] - y[i]
        delta[i] = f32(2) * precision * residual
        squares += residual * residual
    return f32(1 - precision * squares)


@kernel
def _regularise(
    matrix: Floats, inputs: int, logit: np.float32, decay: float, entropy: float, gradient: Floats
) -> float:
    """Add a layer's penalty to its matrix's gradient. Returns the gradient of the rate's logit."""
    odds, squares = np.exp(logit), f32(0)
    for i in range(len(matrix)):
        gradient[i] += f32(2 * decay * (1 + odds)) * matrix[i]
        squares += matrix[i] * matrix[i]
    return float(decay * squares * odds + entropy * inputs * logit * odds / (1 + odds) ** 2)


@kernel
def fill_gradient(
    parameters: Floats,
    widths: Indices,
    table: Floats,
    rows: Indices,
    draws: Floats,
    decay: float,
    entropy: float,
    gradient: Floats,
) -> None:
    """The loss's gradient on these rows of a table of features and targets.

    The parameters are the weights, each layer's logit, and the noise's log-variance.
    """
    size = len(rows)
    activations, deltas = np.empty(widths.sum() * size, f32), np.empty(widths.sum() * size, f32)
    weight, end = len(parameters) - len(widths), widths[:-1].sum() * size
    logits, logit_gradient = parameters[weight:], gradient[weight:]
    # The targets land after the features, where the first layer will overwrite them.
    gather(table, rows, _block(activations, 0, widths[0] + 1, size))
    y = activations[widths[0] * size : (widths[0] + 1) * size].copy()
    _forward(parameters, logits, widths, size, activations, draws)
    gradient[-1] = _noise(activations[end:], y, parameters[-1], deltas[end:])

    for layer in range(len(widths) - 2, -1, -1):
        below, units = widths[layer], widths[layer + 1]
        weight, start = weight - units * (below + 1), end - below * size
        bias, delta = weight + units * below, _block(deltas, end, units, size)
        for j in range(units):
            total = f32(0)
            for i in range(size):
                total += delta[j, i]
            gradient[bias + j] = total
        inputs = _block(activations, start, below, size)
        multiply_transposed(delta, inputs, _block(gradient, weight, units, below))
        matrix = _block(parameters, weight, units, below)
        multiply(matrix.T, delta, _block(deltas, start, below, size))
        logit_gradient[layer] = _unmask(
            deltas[start:end], activations[start:end], draws[start:end], np.exp(logits[layer])
        ) + _regularise(
            parameters[weight:bias], below, logits[layer], decay, entropy, gradient[weight:bias]
        )
        end = start
