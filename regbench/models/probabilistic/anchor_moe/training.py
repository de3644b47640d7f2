"""Full-batch training: an epoch is one step of AdamW."""

from collections.abc import Iterator
from itertools import count, islice
from math import inf, isfinite

import torch
from torch import Tensor
from torch.optim.adamw import adamw

from regbench.core.errors import ModelError
from regbench.models.probabilistic.anchor_moe.network import MixtureNetwork, ScaledRows
from regbench.models.probabilistic.anchor_moe.weights import flatten

_WEIGHT_DECAY = 3e-4
_MAX_GRADIENT_NORM = 2.0
_NORM_OFFSET = 1e-6
"""What is added to the gradient's norm, as in PyTorch's `clip_grad_norm_`."""
_COOLING = 0.995
_WARM_EPOCHS = 150
_WARM_ENTROPY_WEIGHT = 1e-3
_COOL_ENTROPY_WEIGHT = -2e-4


def train_for(
    network: MixtureNetwork, batch: ScaledRows, learning_rate: float, epochs: int
) -> None:
    for _ in islice(_epochs(network, *flatten(network), batch, learning_rate), epochs):
        pass


def train_to_best(
    network: MixtureNetwork,
    batch: ScaledRows,
    learning_rate: float,
    epochs: int,
    patience: int | None,
) -> int:
    """Leave the network with the weights of the epoch of least validation NLL, and return it.

    The router keeps the temperature of the last of `epochs`, as in the authors' code, whether or
    not patience ends the search before it.
    """
    last_temperature = _cooled(network.temperature, epochs)
    weights, gradient = flatten(network)
    best_epoch, best_nll, best_weights = 0, inf, weights.clone()
    for epoch, nll in islice(_epochs(network, weights, gradient, batch, learning_rate), epochs):
        if nll < best_nll:
            best_epoch, best_nll = epoch, nll
            best_weights.copy_(weights)
        elif patience is not None and epoch - best_epoch >= patience:
            break
    if not best_epoch:
        raise ModelError("no epoch gave a finite NLL on the validation rows; look for outliers")
    weights.copy_(best_weights)
    network.temperature = last_temperature
    return best_epoch


def _cooled(temperature: float, epochs: int) -> float:
    return max(temperature * _COOLING**epochs, 1.0)


def _epochs(
    network: MixtureNetwork,
    weights: Tensor,
    gradient: Tensor,
    batch: ScaledRows,
    learning_rate: float,
) -> Iterator[tuple[int, float]]:
    """Train with a new optimiser, yielding each epoch's number and validation NLL after it."""
    moments = [torch.zeros_like(weights)], [torch.zeros_like(weights)]
    step = torch.zeros((), device=weights.device)
    for done in count():
        gradient.zero_()
        entropy_weight = _WARM_ENTROPY_WEIGHT if done < _WARM_EPOCHS else _COOL_ENTROPY_WEIGHT
        losses = network.backpropagate(batch, entropy_weight)
        if not isfinite(losses.training):
            raise ModelError(f"training diverged in epoch {done}; lower learning_rate")
        if done:
            yield done, losses.validation
        norm = float(gradient.dot(gradient)) ** 0.5 + _NORM_OFFSET
        if norm > _MAX_GRADIENT_NORM:
            gradient *= _MAX_GRADIENT_NORM / norm
        # The optimiser's class would import TorchDynamo, which takes as long as a small fit.
        adamw(
            [weights],
            [gradient],
            *moments,
            [],
            [step],
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=learning_rate,
            weight_decay=_WEIGHT_DECAY,
            eps=1e-8,
            maximize=False,
        )
        network.temperature = _cooled(network.temperature, 1)
