"""The plain PyTorch engine: the oracle for the compiled ones, and a GPU's without Triton."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from regbench.core.arrays import Floats, Indices
from regbench.models.base import Rows
from regbench.models.engine.network import Head, Network, Schedule
from regbench.models.scaling import with_bias


def fuses_updates(device: str) -> bool:
    """Return whether to fuse updates, which saves launches on a GPU but rounds differently."""
    return device != "cpu"


class TorchEngine:
    """Trains a network by autograd."""

    def __init__(
        self,
        network: Network,
        head: Head,
        train: Rows,
        validation: Rows | None,
        schedule: Schedule,
        seed: int,
        device: str = "cpu",
    ) -> None:
        self._start, self._head, self._l2, self._device = network, head, schedule.l2, device
        arrays = [*(part for layer in network.layers() for part in layer), network.head]
        self._parameters = [self._tensor(array).requires_grad_() for array in arrays]
        *weights, self._own = self._parameters
        self._layers = list(zip(weights[::2], weights[1::2], strict=True))
        optimiser = torch.optim.Adam if schedule.optimiser == "adam" else torch.optim.SGD
        self._optimiser = optimiser(
            self._parameters, lr=schedule.learning_rate, fused=fuses_updates(device)
        )
        self._generator = torch.Generator(device).manual_seed(seed)
        self._train, self._validation = (
            (self._tensor(with_bias(X)), self._tensor(y)) for X, y in (train, validation or train)
        )

    def place(self, order: Indices) -> Tensor:
        return torch.as_tensor(order, device=self._device)

    def step(self, rows: Indices | Tensor) -> None:
        x, y = (part[rows] for part in self._train)
        outputs = self._outputs(
            self._drop(x[:, :-1], self._start.input_dropout), self._start.dropout
        )
        loss = self._head.torch_loss(outputs, x, y, self._own)
        if self._l2:
            loss = loss + self._l2 * sum(matrix.square().sum() for matrix, _ in self._layers)
        self._optimiser.zero_grad()
        torch.autograd.backward(loss)
        self._optimiser.step()

    @torch.no_grad()
    def validation_error(self) -> float:
        x, y = self._validation
        return float(self._head.torch_error(self._outputs(x[:, :-1], 0.0), x, y, self._own))

    def network(self) -> Network:
        # Joined on the device, since every download is a wait.
        weights = torch.cat([part.detach().ravel() for layer in self._layers for part in layer])
        own = self._own.numpy(force=True).copy()
        return replace(self._start, weights=weights.numpy(force=True), head=own)

    def gradient(self) -> Floats:
        parts = (torch.zeros_like(p) if p.grad is None else p.grad for p in self._parameters)
        return np.concatenate([part.numpy(force=True) for part in parts], axis=None)

    def _outputs(self, hidden: Tensor, dropout: float) -> Tensor:
        for layer in self._layers[:-1]:
            hidden = self._drop(functional.linear(hidden, *layer).relu(), dropout)
        return functional.linear(hidden, *self._layers[-1])

    def _drop(self, values: Tensor, rate: float) -> Tensor:
        """Dropout from the engine's own generator, which `functional.dropout` cannot take."""
        if rate == 0:
            return values
        draws = torch.rand(values.shape, generator=self._generator, device=self._device)
        return values * draws.ge_(rate).div_(1 - rate)

    def _tensor(self, array: Floats) -> Tensor:
        return torch.tensor(array, dtype=torch.float32, device=self._device)
