"""Layers of trees, wired so that each output depends on two features at most."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np
import torch
from torch import Tensor

from regbench.models.neural.node_ga2m.layer import (
    LEAVES,
    LOG_SCALES,
    THRESHOLDS,
    Wiring,
    entmax15,
    layer_outputs,
)


@dataclass(frozen=True, eq=False)
class Forest:
    """The network's parameters. The first two axes of each, but the bias, are (layers, trees)."""

    columns: Tensor
    """The features that a tree may choose from, as one-hot rows. They are not learned."""
    logits: Tensor
    """The preference of each of a tree's two inputs among those features."""
    trees: Tensor
    weights: Tensor
    bias: Tensor

    @property
    def parameters(self) -> tuple[Tensor, ...]:
        return self.logits, self.trees, self.weights, self.bias

    def wiring(self, temperature: float) -> list[Wiring]:
        """Each layer's wiring. At temperature 0 an input is one feature, and is not learned."""
        if temperature:
            choices = entmax15(self.logits / temperature)
        else:
            favourite = self.logits.argmax(-1, keepdim=True)
            choices = torch.zeros_like(self.logits).scatter_(-1, favourite, 1)
        selectors = choices @ self.columns
        earlier = selectors.detach()
        return [_wire(own, earlier[:layer].flatten(0, 1)) for layer, own in enumerate(selectors)]

    def predict(self, x: Tensor, wiring: Sequence[Wiring], dropout: Tensor | None = None) -> Tensor:
        """Predictions for the columns of `x`. `dropout` multiplies the weights."""
        weights = self.weights if dropout is None else self.weights * dropout
        used = torch.ones_like(weights, dtype=torch.bool)
        if dropout is not None:
            used[-1] = dropout[-1] > 0  # Nothing else reads the last layer.
        outputs: list[Tensor] = []
        for layer, trees in enumerate(self.trees):
            outputs.append(layer_outputs(x, _joined(x, outputs), wiring[layer], trees, used[layer]))
        return sum(map(torch.matmul, weights, outputs), self.bias)

    def averaged(self, snapshots: Sequence[Sequence[Tensor]]) -> "Forest":
        """This forest with the mean of several copies of its parameters."""
        means = (torch.stack(copies).mean(0) for copies in zip(*snapshots, strict=True))
        return Forest(self.columns, *means)

    def for_prediction(self) -> "Forest":
        """Return a float64 copy on the CPU, where a row's result does not depend on its batch."""
        return Forest(*(each.detach().cpu().double() for each in (self.columns, *self.parameters)))


def plant(
    x: Tensor, layers: int, trees: int, column_share: float, rng: np.random.Generator
) -> Forest:
    """A random forest whose thresholds and scales suit the rows in `x`."""
    features = len(x)
    offered = min(features, max(2, ceil(column_share * features)))
    columns = rng.random((layers, trees, features)).argsort()[..., :offered]
    parameters = np.zeros((layers, trees, LEAVES.stop))
    parameters[..., LEAVES] = rng.standard_normal((layers, trees, 8))
    xavier = sqrt(6 / (layers * trees + 1))
    forest = Forest(
        columns=x.new_tensor(np.eye(features)[columns]),
        logits=x.new_tensor(rng.random((layers, trees, 2, offered))),
        trees=x.new_tensor(parameters),
        weights=x.new_tensor(rng.uniform(-xavier, xavier, (layers, trees))),
        bias=x.new_zeros(()),
    )
    used = x.new_ones(trees, dtype=torch.bool)
    outputs: list[Tensor] = []
    for wiring, layer in zip(forest.wiring(1.0), forest.trees, strict=True):
        earlier = _joined(x, outputs)
        values = wiring.level_values(x, earlier)
        thresholds = _quantiles(values, x.new_tensor(rng.random((trees, 3, 1))))
        layer[:, THRESHOLDS] = thresholds[..., 0]
        layer[:, LOG_SCALES] = torch.log((values - thresholds).abs().amax(-1) + 1e-6)
        outputs.append(layer_outputs(x, earlier, wiring, layer, used))
    return forest


def _wire(own: Tensor, earlier: Tensor) -> Wiring:
    """Let each tree read the earlier ones as far as they select the same pair of features."""
    first, second = own.unbind(1)
    straight = (first @ earlier[:, 0].T) * (second @ earlier[:, 1].T)
    crossed = (first @ earlier[:, 1].T) * (second @ earlier[:, 0].T)
    mixing = (straight + crossed).clamp(max=1)
    share = 1 / (1 + mixing.sum(1, keepdim=True))
    return Wiring(own * share[..., None], mixing * share)


def _joined(x: Tensor, outputs: list[Tensor]) -> Tensor:
    return outputs[0] if len(outputs) == 1 else torch.cat([x[:0], *outputs])


def _quantiles(values: Tensor, levels: Tensor) -> Tensor:
    """Return a quantile along the last axis, at a separate level for each series."""
    ordered = values.sort().values
    place = levels * (values.shape[-1] - 1)
    below, above = (ordered.gather(-1, rank.long()) for rank in (place.floor(), place.ceil()))
    return torch.lerp(below, above, place.frac())
