"""The CPU engine: compiled kernels and BLAS, on buffers that are allocated once."""

from dataclasses import replace

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.models.base import Rows
from regbench.models.engine import kernels
from regbench.models.engine.network import Batch, Head, Network, Schedule, as_table

VALIDATION_BLOCK = 256
"""The number of rows scored at a time, few enough for their activations to stay in cache."""


class CompiledEngine:
    """Trains a network. Parameters, gradients and moments are each one flat vector."""

    def __init__(
        self,
        network: Network,
        head: Head,
        train: Rows,
        validation: Rows | None,
        schedule: Schedule,
        seed: int,
    ) -> None:
        self._start, self._head, self._schedule = network, head, schedule
        self._widths = np.array(network.widths)
        self._parameters = np.concatenate([network.weights, network.head.ravel()], dtype=np.float32)
        self._gradient, self._mean, self._square = np.zeros((3, len(self._parameters)), np.float32)
        self._weights, self._own = self._parts(self._parameters)
        self._weight_gradient, self._own_gradient = self._parts(self._gradient)
        self._steps, self._counter = 0, seed

        size = min(schedule.batch_size, len(train.y))
        self._activations, self._deltas = (
            _aligned(sum(network.widths) * max(size, VALIDATION_BLOCK)) for _ in range(2)
        )
        self._table = as_table(train)
        columns = self._table.shape[1]
        self._blocks = {
            rows: _aligned(columns * rows).reshape(columns, rows)
            for rows in (size, len(train.y) % size or size)
        }
        self._batches = {rows: self._batch(block) for rows, block in self._blocks.items()}
        held = self._table[:0] if validation is None else as_table(validation)
        self._validation = [
            self._batch(held[start : start + VALIDATION_BLOCK].T.copy())
            for start in range(0, len(held), VALIDATION_BLOCK)
        ]

    def place(self, order: Indices) -> Indices:
        return order

    def step(self, rows: Indices) -> None:
        batch, network, schedule = self._batches[len(rows)], self._start, self._schedule
        kernels.gather(self._table, rows, self._blocks[len(rows)])
        inputs = batch.x[:-1]
        if network.input_dropout:
            inputs = self._activations[: inputs.size].reshape(inputs.shape)
            kernels.drop(batch.x, inputs, network.input_dropout, self._counter)
        body = (self._weights, self._widths, inputs, self._activations)
        kernels.forward(*body, float(network.dropout), self._counter)
        self._head.gradient(batch, self._own, self._own_gradient)
        kernels.backward(*body, self._deltas, float(network.dropout), self._weight_gradient)
        if schedule.l2:
            kernels.penalise(self._weights, self._widths, schedule.l2, self._weight_gradient)

        self._steps += 1
        self._counter += sum(network.widths) * len(rows)
        rate = float(schedule.learning_rate)
        if schedule.optimiser == "adam":
            moments = self._mean, self._square
            kernels.adam(self._parameters, self._gradient, *moments, rate, self._steps)
        else:
            self._parameters -= rate * self._gradient

    def validation_error(self) -> float:
        error = 0.0
        for batch in self._validation:
            kernels.forward(self._weights, self._widths, batch.x[:-1], self._activations, 0.0, 0)
            error += self._head.error(batch, self._own)
        return error

    def network(self) -> Network:
        return replace(self._start, weights=self._weights.copy(), head=self._own.copy())

    def gradient(self) -> Floats:
        return self._gradient.copy()

    def _parts(self, flat: Floats) -> tuple[Floats, Floats]:
        count = len(self._start.weights)
        return flat[:count], flat[count:].reshape(self._start.head.shape)

    def _batch(self, block: Floats) -> Batch:
        widths, rows = self._start.widths, block.shape[1]
        last = slice(sum(widths[:-1]) * rows, sum(widths) * rows)
        outputs, gradient = (
            buffer[last].reshape(-1, rows) for buffer in (self._activations, self._deltas)
        )
        return Batch(block[:-1], block[-1], outputs, gradient)


def _aligned(size: int) -> Floats:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    buffer = np.zeros(size + 16, np.float32)
    return buffer[-buffer.ctypes.data % 64 // 4 :][:size]
