"""Concrete dropout by autograd: the GPU path, and the oracle for the compiled engine."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from regbench.core.arrays import Floats, Indices
from regbench.models.engine.pytorch import fuses_updates
from regbench.models.probabilistic.concrete_dropout_engine import ConcreteEngine
from regbench.models.probabilistic.concrete_dropout_kernels import GUARD, SHARPNESS


class TorchConcreteEngine(ConcreteEngine):
    """The PyTorch engine, with the loss written as in the paper."""

    def _prepare(self, parameters: Floats, table: Floats, device: str) -> None:
        self._parameters = torch.tensor(parameters, device=device, requires_grad=True)
        self._table = torch.tensor(table, device=device)
        self._optimiser = torch.optim.Adam(
            [self._parameters], lr=self._rate, fused=fuses_updates(device)
        )

    def place(self, order: Indices) -> Tensor:
        return torch.as_tensor(order, device=self._table.device)

    def step(self, rows: Indices | Tensor) -> None:
        batch = self._table[rows]
        draws = torch.from_numpy(self._draws(rows)).to(batch.device, non_blocking=True)
        draws = draws.reshape(-1, len(rows)).T
        self._optimiser.zero_grad()
        torch.autograd.backward(self._loss(batch[:, :-1], batch[:, -1], draws))
        self._optimiser.step()

    def _loss(self, hidden: Tensor, y: Tensor, draws: Tensor) -> Tensor:
        widths = self._start.widths
        sizes = [size for inputs, units in pairwise(widths) for size in (units * inputs, units)]
        *weights, logits, log_variance = self._parameters.split_with_sizes(
            [*sizes, len(widths) - 1, 1]
        )
        penalty = y.new_zeros(())
        for layer, u in enumerate(draws.split_with_sizes(widths[:-1], dim=1)):
            matrix, bias = weights[2 * layer].reshape(-1, widths[layer]), weights[2 * layer + 1]
            p = logits[layer].sigmoid()
            dropped = (
                SHARPNESS * (logits[layer] + ((u + GUARD) / (1 - u + GUARD)).log())
            ).sigmoid()
            inputs = (hidden.relu() if layer else hidden) * (1 - dropped) / (1 - p)
            hidden = functional.linear(inputs, matrix, bias)
            penalty += self._decay * matrix.square().sum() / (1 - p)
            penalty += self._entropy * widths[layer] * (p * p.log() + (1 - p) * (1 - p).log())
        return ((y - hidden[:, 0]).square() / log_variance.exp() + log_variance).mean() + penalty

    def gradient(self) -> Floats:
        gradient = self._parameters.grad
        return np.zeros(0) if gradient is None else gradient.numpy(force=True).copy()

    def _copy_parameters(self) -> Floats:
        return self._parameters.numpy(force=True).copy()
