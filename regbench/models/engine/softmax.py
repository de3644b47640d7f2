"""An exponential that vectorises, and the softmax built on it."""

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.jit import kernel

f32 = np.float32

# A weight of e^-30 moves nothing, and products of smaller ones would be subnormal and slow.
_LEAST = f32(-30)
_LOG2_E = f32(np.log2(np.e))
_POWER_OF_TWO = tuple(f32(np.log(2) ** n / np.prod(range(1, n + 1))) for n in range(6, -1, -1))
"""The Taylor series of 2^x, highest power first: within float32's rounding for |x| <= 1/2."""


@kernel
def exp(x: np.float32) -> np.float32:
    """Return e^x for x up to 88, or zero below -30. The C library's would not vectorise."""
    exponent = (_LEAST if x < _LEAST else x) * _LOG2_E
    whole = np.rint(exponent)
    fraction = f32(0)
    for coefficient in _POWER_OF_TWO:
        fraction = fraction * (exponent - whole) + coefficient
    power = np.int32((whole + f32(127)) * f32(2**23)).view(f32)
    return f32(0) if x < _LEAST else fraction * power


@kernel
def softmax(block: Floats) -> None:
    """Replace each column of logits by its softmax."""
    classes, rows = block.shape
    top, total = block[0].copy(), np.zeros(rows, f32)
    for k in range(1, classes):
        for i in range(rows):
            top[i] = block[k, i] if block[k, i] > top[i] else top[i]
    for k in range(classes):
        for i in range(rows):
            weight = block[k, i] = exp(block[k, i] - top[i])
            total[i] += weight
    for i in range(rows):
        total[i] = f32(1) / total[i]
    for k in range(classes):
        for i in range(rows):
            block[k, i] *= total[i]
