"""One network in training on a GPU: its rows, its settings and how far it has got."""

from collections.abc import Hashable
from math import ceil, inf

import torch
from torch import Tensor

from regbench.models.base import Rows
from regbench.models.engine.gpu import layout
from regbench.models.engine.gpu.heads import kind_of
from regbench.models.engine.network import Head, Network, Schedule, as_table


class Fit:
    """A network's training, which passes from one `Group` to the next as others stop or join."""

    def __init__(
        self,
        network: Network,
        head: Head,
        train: Rows,
        validation: Rows | None,
        schedule: Schedule,
        seed: int,
        device: str,
    ) -> None:
        self.start, self.head, self.schedule, self.seed = network, head, schedule, seed
        self.train = torch.from_numpy(as_table(train)).to(device)
        self.validation = self.train[:0]
        if validation is not None:
            self.validation = torch.from_numpy(as_table(validation)).to(device)
        start = torch.from_numpy(layout.pack(network)).to(device)
        self.state: Tensor = torch.stack([start, start, 0 * start, 0 * start])
        """The parameters, those of the best epoch, and Adam's two moments."""
        self.epoch, self.best_epoch, self.least_error = 0, 0, inf
        self.errors: list[float] = []
        self.pause_at = schedule.epochs
        self.kind: Hashable = (
            *(self.train.device, self.train.shape, len(self.validation), network.widths[-1]),
            *(schedule.batch_size, schedule.optimiser, kind_of(head), network.head.shape),
        )
        """What it must have in common with other fits to share their steps."""

    @property
    def steps_per_epoch(self) -> int:
        return ceil(len(self.train) / self.schedule.batch_size)

    @property
    def is_finished(self) -> bool:
        out_of_patience = self.epoch - self.best_epoch > self.schedule.patience
        return out_of_patience or self.epoch == self.schedule.epochs

    def best_network(self) -> Network:
        return layout.unpack(self.state[1].numpy(force=True), self.start)

    def counts(self) -> list[int]:
        """Return the whole numbers that `kernels` describes."""
        units = sum(self.start.widths)
        counter = self.seed + units * len(self.train) * self.epoch
        thresholds = (int(rate * 2.0**32 - 2.0**31) for rate in self._dropouts())
        return [self.epoch * self.steps_per_epoch, counter, units, *thresholds]

    def rates(self) -> list[float]:
        """Return the rates that `kernels` describes."""
        factors = (1 / (1 - rate) for rate in self._dropouts())
        return [self.schedule.learning_rate, self.schedule.l2, *factors]

    def _dropouts(self) -> tuple[float, float]:
        return self.start.input_dropout, self.start.dropout
