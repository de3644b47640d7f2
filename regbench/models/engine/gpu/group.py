"""Fits of one kind that take their steps together, each with its own rows, seed and stop."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import torch
from torch import Tensor

from regbench.models.cuda import Graphs, new_stream, on_stream, synchronize
from regbench.models.engine.gpu import kernels
from regbench.models.engine.gpu.fit import Fit
from regbench.models.engine.gpu.heads import Heads
from regbench.models.engine.gpu.layout import BLOCK, TILE, Layout, Tile, parameter_count

_VALIDATION_BLOCK = 1024
_ORDER, _NOISE = 0, 1
"""The streams of random draws."""


class Group:
    """Takes over the fits' states. A fit that stops keeps its state while the others go on."""

    def __init__(self, fits: Sequence[Fit]) -> None:
        self.size, first = len(fits), fits[0]
        self.members = {fit: member for member, fit in enumerate(fits)}
        """The fits that have not stopped, each with its place along the tensors' first axis."""
        self._device = device = first.train.device
        self._graphs, self._heads = Graphs(device), Heads([fit.head for fit in fits], device)
        self._train = torch.stack([fit.train for fit in fits])
        self._validation = torch.stack([fit.validation for fit in fits])
        self._batch_size = min(first.schedule.batch_size, len(first.train))
        self._adam = int(first.schedule.optimiser == "adam")
        self._rows = max(self._batch_size, min(_VALIDATION_BLOCK, len(first.validation)))
        self._lay_out(fits)

        self._counts = self._tensor([fit.counts() for fit in fits])
        self._rates = self._tensor([fit.rates() for fit in fits]).float()
        self._clock = self._tensor([0, 0])
        sizes = self._batch_size, len(first.train) % self._batch_size
        self._ticks = {rows: self._tensor([1, rows]) for rows in sizes}
        self.order = self._tensor(np.zeros((len(fits), len(first.train)), np.int64))
        """Each fit's order of its training rows in the current epoch."""

        self._training = self._tensor([True] * len(fits))
        self._epoch = self._tensor([fit.epoch for fit in fits])
        self._best_epoch = self._tensor([fit.best_epoch for fit in fits])
        self._least_error = self._tensor([fit.least_error for fit in fits])
        self._patience = self._tensor([fit.schedule.patience for fit in fits])
        self._pause_at = self._tensor([fit.pause_at for fit in fits])
        self._errors: list[Tensor] = []
        self._stream = new_stream(device)
        synchronize(device)

    def run_epoch(self) -> None:
        """Start one epoch on the group's own stream, without waiting for it."""
        rows = self._train.shape[1]
        with on_stream(self._stream):
            self._graphs.call(self._shuffle)
            for start in range(0, rows, self._batch_size):
                self._graphs.call(self._step, min(self._batch_size, rows - start))
            self._errors.append(self._graphs.call(self._end_epoch).clone())

    def report(self) -> list[Fit]:
        """Wait for the epochs, bring the fits up to date, and return those that have stopped."""
        synchronize(self._device)
        history = torch.stack(self._errors, dim=1)
        facts = self._training, self._epoch, self._best_epoch, self._least_error, history
        by_member = list(zip(*(each.tolist() for each in facts), strict=True))
        self._errors.clear()
        stopped = []
        for fit, member in self.members.items():
            training, epoch, fit.best_epoch, fit.least_error, errors = by_member[member]
            if len(fit.validation):
                fit.errors += errors[: epoch - fit.epoch]
            fit.epoch = epoch
            if not training:
                stopped.append(fit)
        for fit in stopped:
            del self.members[fit]
            fit.state = fit.state.clone()  # A view would keep the whole group's memory.
        return stopped

    def _lay_out(self, fits: Sequence[Fit]) -> None:
        layout = Layout([fit.start for fit in fits], self._rows)
        count, start = len(fits), fits[0].start
        state = self._train.new_zeros(4, count, layout.parameters)
        for member, fit in enumerate(fits):
            fit.state = state[:, member, : parameter_count(fit.start)].copy_(fit.state)
        self._parameters, self._best, self._means, self._squares = state
        self._gradients = torch.zeros_like(self._parameters)
        self._own, self._own_gradients = (
            each[:, : start.head.size].view(count, *start.head.shape)
            for each in (self._parameters, self._gradients)
        )

        self._activations, self._deltas = self._train.new_zeros(2, layout.activations)
        self._inputs = self._activations[: layout.first_output].view(count, self._rows, -1)
        last = slice(layout.first_output, layout.first_output + count * self._rows * layout.outputs)
        self._outputs, self._output_deltas = (
            each[last].view(count, self._rows, -1)[..., : start.widths[-1]]
            for each in (self._activations, self._deltas)
        )
        self._forward_tiles = [*map(self._tensor, layout.forward())]
        self._backward_tiles = [*map(self._tensor, layout.backward())]
        self._weight_tiles = self._tensor(layout.weights())
        self._blocks = self._tensor(layout.blocks())

    def _shuffle(self) -> None:
        self.order.copy_(self._normals(self._train.shape[1], _ORDER).argsort(stable=True))

    def _step(self, rows: int) -> None:
        batch = self._gather(rows)
        self._forward(rows, drops=True)
        noise = self._normals(self._heads.needs_noise * rows * (batch.shape[2] - 2), _NOISE)
        slopes, own_slopes = self._heads.gradients(self._outputs[:, :rows], batch, self._own, noise)
        self._output_deltas[:, :rows] = slopes
        if own_slopes is not None:
            self._own_gradients.copy_(own_slopes)

        network = self._parameters, self._activations, self._deltas
        for tiles in self._backward_tiles:
            kernels.backward[len(tiles), ceil(rows / TILE)](
                tiles, *network, self._training, self._rates, rows
            )
        kernels.layer_gradients[(len(self._weight_tiles),)](
            self._weight_tiles, *network, self._gradients, self._training, self._rates, rows
        )
        kernels.descend[(len(self._blocks),)](
            *(self._blocks, self._parameters, self._gradients, self._means, self._squares),
            *(self._training, self._counts, self._rates, self._clock, self._adam),
        )
        self._clock += self._ticks[rows]

    def _gather(self, rows: int) -> Tensor:
        count, table_rows, columns = self._train.shape
        batch = self._train.new_empty(count, rows, columns)
        kernels.gather[self._grid(rows * columns)](
            *(self._train, self.order, batch, self._activations),
            *(self._counts, self._rates, self._clock),
            *(rows, table_rows, columns, *self._inputs.stride()[:2]),
        )
        return batch

    def _forward(self, rows: int, drops: bool) -> None:
        facts = self._training, self._counts, self._rates, self._clock
        for tiles in self._forward_tiles:
            kernels.forward[len(tiles), ceil(rows / TILE)](
                tiles, self._parameters, self._activations, *facts, rows, int(drops)
            )

    def _end_epoch(self) -> Tensor:
        """Apply the stopping rule of `run_epochs`, and return the mean validation errors."""
        errors, is_best = self._validation_errors(), self._training
        if self._validation.numel():
            is_best = is_best & (errors < self._least_error)
        self._epoch += self._training
        for kept, latest in (self._least_error, errors), (self._best_epoch, self._epoch):
            torch.where(is_best, latest, kept, out=kept)
        torch.where(is_best[:, None], self._parameters, self._best, out=self._best)
        is_patient = self._epoch - self._best_epoch <= self._patience
        self._training &= is_patient & (self._epoch < self._pause_at)
        return errors

    def _validation_errors(self) -> Tensor:
        total, held = torch.zeros_like(self._least_error), self._validation.shape[1]
        for start in range(0, held, self._rows):
            block = self._validation[:, start : start + self._rows]
            _, rows, columns = block.shape
            self._inputs[:, :rows, : columns - 2] = block[..., :-2]
            self._forward(rows, drops=False)
            total += self._heads.errors(self._outputs[:, :rows], block, self._own)
        return total / max(1, held)

    def _normals(self, size: int, stream: int) -> Tensor:
        draws = self._train.new_empty(self.size, size)
        if size:
            kernels.draw_normals[self._grid(size)](draws, self._counts, self._clock, size, stream)
        return draws

    def _grid(self, size: int) -> tuple[int, int]:
        return ceil(size / BLOCK), self.size

    def _tensor(self, values: Sequence[float | Sequence[float] | Tile] | np.ndarray) -> Tensor:
        return torch.from_numpy(np.array(values)).to(self._device)
