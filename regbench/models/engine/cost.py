"""Estimates the cost of training a network. The specs import this module, so it imports little."""

from itertools import pairwise

from regbench.core.cell import Settings, Shape
from regbench.models.spec import Sharing


def epoch_seconds(shape: Shape, settings: Settings, outputs: int = 1) -> float:
    """CPU-seconds of one epoch of the compiled engine, without the head."""
    width, layers = settings["width"], settings["layers"]
    weights = sum(a * b for a, b in pairwise([shape.columns, *[width] * layers, outputs]))
    steps = -(-shape.rows // settings["batch_size"])
    return float(1e-10 * shape.rows * (weights + 15 * width * layers) + 8e-6 * steps)


def _gpu_bytes(shape: Shape, settings: Settings) -> float:
    """Estimate a fit's memory, twice over because its group is copied when it is formed again."""
    k = settings.get("k", 1)
    most_rules = shape.rows // (shape.columns + 1) + 1  # What any coverage budget gives at most.
    outputs = shape.columns + (most_rules if isinstance(k, str) else k)
    widths = [shape.columns, *[settings["width"]] * settings["layers"], outputs]
    weights = sum(a * b for a, b in pairwise(widths))
    block = max(1024, min(settings["batch_size"], shape.rows)) * (2 * sum(widths) + 10 * outputs)
    numbers = 3 * shape.rows * (shape.columns + 4) + 5 * weights + block + 4 * outputs**2
    return float(2 * 4 * numbers)


NETWORKS = Sharing(most=1024, memory=_gpu_bytes, requires={"engine": "compiled"})
"""How the networks of the trainer share a GPU."""


def expected_epochs(settings: Settings) -> int:
    """Guess the epochs of a fit. Early stopping typically ends it at three times the patience."""
    return int(min(settings["epochs"], 3 * (settings["patience"] + 1)))


def gate_seconds(shape: Shape, k: int) -> float:
    """What a softmax over `k` linear experts adds to an epoch."""
    return shape.rows * k * (1e-9 + 5e-11 * shape.columns)
