"""Trains a network whose dropout rates are learned, which the trainer's own engines cannot.

The network's `head` holds the logit of each layer's rate, and then the noise's log-variance.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence, Sized
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from regbench.core.arrays import Floats, Indices
from regbench.models.base import Rows
from regbench.models.engine.kernels import adam
from regbench.models.engine.network import Network
from regbench.models.probabilistic.concrete_dropout_kernels import GUARD, SHARPNESS, fill_gradient
from regbench.models.probabilistic.dropout_passes import (
    mixture_nll,
    pass_outputs,
    stratified_uniforms,
)

VALIDATION_PASSES = 20
"""The passes that score an epoch. They are always the same, so that luck does not pick the best."""


def concrete_masks(network: Network, uniforms: Sequence[Floats]) -> list[Floats]:
    """Each layer's relaxed masks, from its uniform draws."""
    return [
        expit(-SHARPNESS * (logit + np.log((u + GUARD) / (1 - u + GUARD)))) / expit(-logit)
        for logit, u in zip(network.head[:-1], uniforms, strict=True)
    ]


def noise_std(network: Network) -> float:
    return float(np.exp(network.head[-1] / 2))


class ConcreteEngine(ABC):
    """What the compiled and the PyTorch engine share: penalties, draws and validation."""

    def __init__(
        self,
        network: Network,
        train: Rows,
        validation: Rows | None,
        length_scale: float,
        learning_rate: float,
        rng: np.random.Generator,
        device: str = "cpu",
    ) -> None:
        self._start, self._rng, self._rate = network, rng, float(learning_rate)
        self._decay, self._entropy = length_scale**2 / len(train.y), 2 / len(train.y)
        self._validation = Rows(*(part.astype(np.float32) for part in validation or train))
        uniforms = stratified_uniforms(network, VALIDATION_PASSES, rng)
        self._uniforms = [each.astype(np.float32) for each in uniforms]
        self._prepare(
            np.append(network.weights, network.head).astype(np.float32),
            np.column_stack(train).astype(np.float32, order="C"),
            device,
        )

    def place(self, order: Indices) -> Any:
        return order

    @abstractmethod
    def step(self, rows: Indices) -> None: ...

    @abstractmethod
    def gradient(self) -> Floats: ...

    def validation_error(self) -> float:
        """Return the NLL with dropout on, since the noise is only what the passes leave over."""
        network, (X, y) = self.network(), self._validation
        means = pass_outputs(network, concrete_masks(network, self._uniforms), X)
        return mixture_nll(means, y, noise_std(network))

    def network(self) -> Network:
        parameters, count = self._copy_parameters(), len(self._start.weights)
        return replace(self._start, weights=parameters[:count], head=parameters[count:])

    def _draws(self, rows: Sized) -> Floats:
        """Draw a uniform number for each input of each layer and, within it, each row."""
        return self._rng.random(sum(self._start.widths[:-1]) * len(rows), np.float32)

    @abstractmethod
    def _prepare(self, parameters: Floats, table: Floats, device: str) -> None:
        """Take the flat parameters, and the features with the target as a last column."""

    @abstractmethod
    def _copy_parameters(self) -> Floats: ...


class CompiledConcreteEngine(ConcreteEngine):
    """The compiled engine, in which a step is two calls of compiled code."""

    def _prepare(self, parameters: Floats, table: Floats, device: str) -> None:
        self._parameters, self._table = parameters, table
        self._gradient, self._mean, self._square = np.zeros((3, len(parameters)), np.float32)
        self._widths, self._steps = np.array(self._start.widths), 0

    def step(self, rows: Indices) -> None:
        batch = self._table, rows, self._draws(rows)
        penalties = self._decay, self._entropy
        fill_gradient(self._parameters, self._widths, *batch, *penalties, self._gradient)
        self._steps += 1
        adam(self._parameters, self._gradient, self._mean, self._square, self._rate, self._steps)

    def gradient(self) -> Floats:
        return self._gradient.copy()

    def _copy_parameters(self) -> Floats:
        return self._parameters.copy()
