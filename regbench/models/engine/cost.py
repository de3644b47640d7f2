"""A rough price for training a network. Light: specs import it."""

from regbench.core.cell import Settings, Shape


def epoch_seconds(shape: Shape, settings: Settings, outputs: int = 1) -> float:
    """CPU-seconds of one epoch of the compiled engine, without the head."""
    width, layers = settings["width"], settings["layers"]
    weights = width * (shape.columns + (layers - 1) * width + outputs)
    steps = -(-shape.rows // settings["batch_size"])
    return float(1e-10 * shape.rows * (weights + 15 * width * layers) + 8e-6 * steps)


def expected_epochs(settings: Settings) -> int:
    """Early stopping typically ends a run at about three times the patience."""
    return int(min(settings["epochs"], 3 * (settings["patience"] + 1)))
