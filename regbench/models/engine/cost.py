"""Estimates the cost of training a network. The specs import this module, so it imports little."""

from itertools import pairwise

from regbench.core.cell import Settings, Shape


def epoch_seconds(shape: Shape, settings: Settings, outputs: int = 1) -> float:
    """CPU-seconds of one epoch of the compiled engine, without the head."""
    width, layers = settings["width"], settings["layers"]
    weights = sum(a * b for a, b in pairwise([shape.columns, *[width] * layers, outputs]))
    steps = -(-shape.rows // settings["batch_size"])
    return float(1e-10 * shape.rows * (weights + 15 * width * layers) + 8e-6 * steps)


def expected_epochs(settings: Settings) -> int:
    """Guess the epochs of a fit. Early stopping typically ends it at three times the patience."""
    return int(min(settings["epochs"], 3 * (settings["patience"] + 1)))


def gate_seconds(shape: Shape, k: int) -> float:
    """What a softmax over `k` linear experts adds to an epoch."""
    return shape.rows * k * (1e-9 + 5e-11 * shape.columns)
