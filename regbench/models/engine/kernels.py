"""The compiled parts of a training step, in float32.

Activations are (units, rows) blocks, one after another in a flat buffer with the inputs first.
Their gradients lie in a second buffer of the same layout.
"""

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.models.engine.products import multiply, multiply_transposed
from regbench.models.jit import kernel

f32, u32 = np.float32, np.uint32

# Moments below this are set to zero: a dead unit's would decay into subnormal numbers, which
# many processors handle a hundred times slower.
_TINY = f32(1e-30)


@kernel
def gather(table: Floats, rows: Indices, block: Floats) -> None:
    """Copy rows of a table into the columns of a block, eight at a time to spare the cache."""
    whole = len(rows) - len(rows) % 8
    for start in range(0, whole, 8):
        for j in range(table.shape[1]):
            for i in range(8):
                block[j, np.uintp(start + i)] = table[np.uintp(rows[np.uintp(start + i)]), j]
    for i in range(whole, len(rows)):
        block[:, i] = table[rows[i]]


@kernel
def is_dropped(first: int, offset: int, threshold: np.int32) -> bool:
    """Decide whether to drop a unit by a hash of a counter, which vectorises unlike a generator."""
    x = np.add(u32(first), u32(offset))  # numba's operators would widen to 64 bits; ufuncs do not.
    x = np.multiply(np.bitwise_xor(x, np.right_shift(x, u32(16))), u32(0x7FEB352D))
    x = np.multiply(np.bitwise_xor(x, np.right_shift(x, u32(15))), u32(0x846CA68B))
    return bool(np.int32(x) < threshold)


@kernel
def drop_threshold(rate: float) -> np.int32:
    return np.int32(rate * 2.0**32 - 2.0**31)


@kernel
def drop(source: Floats, block: Floats, rate: float, counter: int) -> None:
    """Copy a block with dropout."""
    threshold, scale = drop_threshold(rate), f32(1 / (1 - rate))
    units, rows = block.shape
    for j in range(units):
        for i in range(rows):
            dropped = is_dropped(counter + j * rows, i, threshold)
            block[j, i] = source[j, i] * (f32(0) if dropped else scale)


@kernel
def _activate(block: Floats, bias: Floats, rate: float, counter: int) -> None:
    """Apply bias, ReLU and dropout in one pass. No mask is kept, as a zero stops the gradient."""
    threshold, scale = drop_threshold(rate), f32(1 / (1 - rate))
    units, rows = block.shape
    for j in range(units):
        shift = bias[j]
        if rate == 0:
            for i in range(rows):
                value = block[j, i] + shift
                block[j, i] = f32(0) if value < f32(0) else value
        else:
            for i in range(rows):
                value = (block[j, i] + shift) * scale
                value = f32(0) if value < f32(0) else value
                block[j, i] = f32(0) if is_dropped(counter + j * rows, i, threshold) else value


@kernel
def _shift(block: Floats, bias: Floats) -> None:
    for j in range(block.shape[0]):
        line, shift = block[j], bias[j]
        for i in range(len(line)):
            line[i] += shift


@kernel
def _gate(delta: Floats, activation: Floats, scale: np.float32, bias_gradient: Floats) -> None:
    """Take a gradient back through dropout and ReLU, and sum it for the bias."""
    for j in range(delta.shape[0]):
        line, active, total = delta[j], activation[j], f32(0)
        for i in range(len(line)):
            value = line[i] * (scale if active[i] > f32(0) else f32(0))
            line[i] = value
            total += value
        bias_gradient[j] = total


@kernel
def _total(delta: Floats, bias_gradient: Floats) -> None:
    for j in range(delta.shape[0]):
        line, total = delta[j], f32(0)
        for i in range(len(line)):
            total += line[i]
        bias_gradient[j] = total


@kernel
def _matrix(flat: Floats, start: int, height: int, width: int) -> Floats:
    return flat[start : start + height * width].reshape(height, width)


@kernel
def forward(
    weights: Floats, widths: Indices, inputs: Floats, activations: Floats, rate: float, counter: int
) -> None:
    """Fill the blocks of all layers after the inputs."""
    rows = inputs.shape[1]
    weight, block = 0, inputs.size
    for layer in range(1, len(widths)):
        units = widths[layer]
        matrix = _matrix(weights, weight, units, widths[layer - 1])
        bias = weights[weight + matrix.size : weight + matrix.size + units]
        outputs = _matrix(activations, block, units, rows)
        multiply(matrix, inputs, outputs)
        if layer < len(widths) - 1:
            _activate(outputs, bias, rate, counter + block)
        else:
            _shift(outputs, bias)
        inputs, weight, block = outputs, weight + matrix.size + units, block + outputs.size


@kernel
def backward(
    weights: Floats,
    widths: Indices,
    inputs: Floats,
    activations: Floats,
    deltas: Floats,
    rate: float,
    gradient: Floats,
) -> None:
    """Fill the gradient of every weight, from the last block of `deltas`."""
    rows = inputs.shape[1]
    weight, block = len(weights), widths.sum() * rows
    for layer in range(len(widths) - 1, 0, -1):
        units, below = widths[layer], widths[layer - 1]
        weight, block = weight - units * (below + 1), block - units * rows
        delta = _matrix(deltas, block, units, rows)
        bias_gradient = gradient[weight + units * below : weight + units * (below + 1)]
        if layer < len(widths) - 1:
            _gate(
                delta, _matrix(activations, block, units, rows), f32(1 / (1 - rate)), bias_gradient
            )
        else:
            _total(delta, bias_gradient)
        source = inputs
        if layer > 1:
            source = _matrix(activations, block - below * rows, below, rows)
            source_delta = _matrix(deltas, block - below * rows, below, rows)
            multiply(_matrix(weights, weight, units, below).T, delta, source_delta)
        multiply_transposed(delta, source, _matrix(gradient, weight, units, below))


@kernel
def penalise(weights: Floats, widths: Indices, l2: float, gradient: Floats) -> None:
    """Add the gradient of `l2` times the matrices' sum of squares."""
    start = 0
    for layer in range(1, len(widths)):
        end = start + widths[layer] * widths[layer - 1]
        matrix, matrix_gradient = weights[start:end], gradient[start:end]
        for i in range(len(matrix)):
            matrix_gradient[i] += f32(2 * l2) * matrix[i]
        start = end + widths[layer]


@kernel
def adam(
    parameters: Floats, gradient: Floats, mean: Floats, square: Floats, rate: float, step: int
) -> None:
    """Take one step of Adam, with PyTorch's default constants. Steps count from 1."""
    correction = np.sqrt(1 - 0.999**step)
    size, epsilon = f32(rate * correction / (1 - 0.9**step)), f32(1e-8 * correction)
    for i in range(len(parameters)):
        g = gradient[i]
        m = f32(0.9) * mean[i] + f32(0.1) * g
        v = f32(0.999) * square[i] + f32(0.001) * g * g
        m = f32(0) if abs(m) < _TINY else m
        v = f32(0) if v < _TINY else v
        mean[i], square[i] = m, v
        parameters[i] -= size * m / (np.sqrt(v) + epsilon)
