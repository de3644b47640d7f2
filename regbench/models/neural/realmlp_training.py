"""A faster training loop for PyTabKit's RealMLP on the CPU.

The package still prepares the features, draws the starting weights and predicts. This loop takes
the same steps as its own, but with a compiled activation and a fused optimiser.
"""

from collections import defaultdict
from math import cos, inf, log2, pi
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError
from regbench.models.base import Rows
from regbench.models.neural.realmlp_layer import hidden_layer

_BATCH_SIZE = 256

_Inputs = dict[str, Tensor]
"""The package's tensors of numbers and of categories, each as (1, rows, columns)."""


class Peaks(NamedTuple):
    """The highest values of the three settings that follow a schedule."""

    learning_rate: float
    weight_decay: float
    dropout: float


@torch.enable_grad()
def train_realmlp(
    regressor: Any,
    train: Rows,
    validation: Rows | None,
    epochs: int,
    peaks: Peaks,
    rng: np.random.Generator,
) -> None:
    """Train a regressor that the package has fitted for no epochs, on the same standardised rows.

    It keeps the last of the epochs with the least validation error.
    """
    network = _Network(regressor.alg_interface_.model.model, rng)
    inputs, y = network.inputs(regressor, train.X), torch.from_numpy(train.y).float()
    held = None if validation is None else network.inputs(regressor, validation.X)
    optimiser = _Optimiser(network.model)
    size = min(_BATCH_SIZE, len(y))
    batches = len(y) // size  # A short last batch is left out.
    least, best = inf, None
    for epoch in range(epochs):
        order = torch.from_numpy(rng.permutation(len(y)))
        for batch, rows in enumerate(torch.split(order[: batches * size], size)):
            progress = (epoch + batch / batches) / epochs
            fading = _fading(progress)
            forecast = network.forecast(_take(inputs, rows), peaks.dropout * fading)
            torch.nn.functional.mse_loss(forecast, y[rows]).backward()  # type: ignore[no-untyped-call]
            optimiser.step(peaks.learning_rate * _cycles(progress), peaks.weight_decay * fading)
        if validation is not None and held is not None:
            clipped = network.predict(held).clip(train.y.min(), train.y.max())
            if (error := np.mean((clipped - validation.y) ** 2)) <= least:
                least, best = error, [each.detach().clone() for each in network.parameters]
    if not all(each.isfinite().all() for each in network.parameters):
        raise ModelError("training diverged; try a lower learning_rate")
    if best is not None:
        for parameter, kept in zip(network.parameters, best, strict=True):
            parameter.detach().copy_(kept)


def _cycles(progress: float) -> float:
    """The learning rate's schedule: four cycles from zero, each twice as long as the last."""
    return (1 - cos(2 * pi * log2(1 + 15 * progress))) / 2


def _fading(progress: float) -> float:
    """The schedule of dropout and weight decay: flat for half the time, and then down to zero."""
    return 1.0 if progress < 0.5 else (1 + cos(2 * pi * (progress - 0.5))) / 2


def _take(inputs: _Inputs, rows: Tensor) -> _Inputs:
    return {name: tensor.index_select(1, rows) for name, tensor in inputs.items()}


class _Network:
    """A forward pass through the package's own parameters."""

    def __init__(self, model: Any, rng: np.random.Generator) -> None:
        self.model, self._rng = model, rng
        self.parameters: list[Tensor] = list(model.parameters())
        self._embedding, dense = model.tfms[:2]
        self._scale, *self._dense = dense.parameters()

    def inputs(self, regressor: Any, X: Floats) -> _Inputs:
        """Return what the package passes to the network when it predicts these rows."""
        blocks: list[_Inputs] = []
        with self.model.register_forward_pre_hook(lambda _, given: blocks.append(given[0])):
            regressor.predict(X)
        return {name: torch.cat([each[name] for each in blocks], dim=1) for name in blocks[0]}

    def forecast(self, inputs: _Inputs, dropout: float) -> Tensor:
        x = (self._embedding(inputs)["x_cont"] * self._scale).squeeze(0)
        *hidden, last_weights, last_bias = (each.squeeze(0) for each in self._dense)
        for weights, bias, share in zip(hidden[0::3], hidden[1::3], hidden[2::3], strict=True):
            seed = int(self._rng.integers(2**32))
            x = hidden_layer(x, weights, bias.squeeze(0), share.squeeze(0), dropout, seed)
        forecast: Tensor = x @ last_weights * len(last_weights) ** -0.5 + last_bias
        return forecast.squeeze(1)

    @torch.no_grad()
    def predict(self, inputs: _Inputs) -> Floats:
        blocks = torch.split(torch.arange(inputs["x_cont"].shape[1]), _BATCH_SIZE)
        return torch.cat([self.forecast(_take(inputs, rows), 0.0) for rows in blocks]).numpy()


class _Optimiser:
    """AdamW, with the factors that the package gives to each parameter's rate and decay."""

    def __init__(self, model: Any) -> None:
        groups = defaultdict(list)
        for each in model.parameters():
            groups[each.hyper_factors.get("lr", 1), each.hyper_factors.get("wd", 1)].append(each)
        self._adam = torch.optim.AdamW(
            [{"params": group, "factors": factors} for factors, group in groups.items()],
            betas=(0.9, 0.95),
            fused=True,
        )

    def step(self, learning_rate: float, weight_decay: float) -> None:
        for group in self._adam.param_groups:
            rate_factor, decay_factor = group["factors"]
            group["lr"] = learning_rate * rate_factor
            # The package applies both factors twice to the decay, and its defaults rely on that.
            group["weight_decay"] = weight_decay * rate_factor * decay_factor**2
        self._adam.step()
        self._adam.zero_grad()
