"""A ReLU network's weights, and the interface of the head that a model puts on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, Protocol

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.base import Rows
from regbench.models.scaling import with_bias

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True, eq=False)
class Network:
    """Dense layers, with ReLU and dropout after all but the last."""

    widths: tuple[int, ...]
    """The widths of the inputs, the hidden layers and the outputs."""
    weights: Floats
    """Each layer's (outputs, inputs) matrix and then its bias, in one flat vector."""
    head: Floats = field(default_factory=lambda: np.zeros(0))
    """The head's own parameters, in the shape that it likes."""
    dropout: float = 0.0
    input_dropout: float = 0.0

    def layers(self) -> Iterator[tuple[Floats, Floats]]:
        """Views of each layer's matrix and bias."""
        start = 0
        for inputs, outputs in pairwise(self.widths):
            bias = start + outputs * inputs
            yield self.weights[start:bias].reshape(outputs, inputs), self.weights[bias:][:outputs]
            start = bias + outputs

    def __call__(self, X: Floats) -> Floats:
        """The outputs without dropout, one row per row of `X`."""
        *hidden, (last, last_bias) = self.layers()
        for matrix, bias in hidden:
            X = np.maximum(X @ matrix.T + bias, 0)
        return X @ last.T + last_bias


def weight_count(widths: Sequence[int]) -> int:
    return sum(outputs * (inputs + 1) for inputs, outputs in pairwise(widths))


def as_table(rows: Rows) -> Floats:
    """Return the features, a one and the target, side by side."""
    return np.column_stack([with_bias(rows.X), rows.y]).astype(np.float32, order="C")


@dataclass(frozen=True)
class Schedule:
    """How a network is trained."""

    epochs: int
    patience: int
    """The most epochs without a lower validation error that training goes on for."""
    batch_size: int
    learning_rate: float
    optimiser: Literal["adam", "sgd"] = "adam"
    l2: float = 0.0
    """The weight in the loss of the sum of squares of the layers' matrices."""


@dataclass(frozen=True, eq=False)
class Batch:
    """What a compiled head sees. Rows run along the last axis, where loops vectorise."""

    x: Floats
    """The features, as (features + 1, rows). The last feature is the constant 1."""
    y: Floats
    outputs: Floats
    """The network's outputs, as (outputs, rows). The head may overwrite them."""
    output_gradient: Floats


class Head(Protocol):
    """What turns a network's outputs into a loss: compiled, and again in plain PyTorch.

    `own` holds the head's parameters. In PyTorch rows run along the first axis, as usual.

    On a GPU the PyTorch form is mapped over many networks. The head's numeric fields are then
    tensors, so it must not branch on them, and a field named `noise` gives the GPU's own draws.
    """

    def gradient(self, batch: Batch, own: Floats, own_gradient: Floats) -> None:
        """Overwrite `batch.output_gradient` and `own_gradient`, for the batch's mean loss."""

    def error(self, batch: Batch, own: Floats) -> float:
        """The validation error, summed over the rows."""

    def torch_loss(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        """The batch's mean loss."""

    def torch_error(self, outputs: "Tensor", x: "Tensor", y: "Tensor", own: "Tensor") -> "Tensor":
        """The validation error, summed over the rows."""
