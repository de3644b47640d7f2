"""Starting weights. A network's are laid out as `Network.weights` is."""

from collections.abc import Sequence
from itertools import pairwise
from math import sqrt

import numpy as np

from regbench.core.arrays import Floats


def fan_in_uniform(widths: Sequence[int], rng: np.random.Generator) -> Floats:
    """PyTorch's default: weights and biases uniform within 1 / sqrt(inputs)."""
    return np.concatenate(
        [
            rng.uniform(-1, 1, outputs * (inputs + 1)) / sqrt(inputs)
            for inputs, outputs in pairwise(widths)
        ]
    )


def glorot_uniform(widths: Sequence[int], rng: np.random.Generator) -> Floats:
    """Keras's default: weights uniform within sqrt(6 / (inputs + outputs)), and zero biases."""
    parts = []
    for inputs, outputs in pairwise(widths):
        limit = sqrt(6 / (inputs + outputs))
        parts += [rng.uniform(-limit, limit, outputs * inputs), np.zeros(outputs)]
    return np.concatenate(parts)


def linear_experts(k: int, columns: int, rng: np.random.Generator) -> Floats:
    """`k` rows of slopes and a bias, each starting as a linear layer does in PyTorch."""
    return rng.uniform(-1, 1, (k, columns + 1)) / sqrt(columns)
