"""A dataset under a protocol. All the cells of a run share its reading and its folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regbench.core.arrays import Indices
from regbench.core.cell import Shape
from regbench.core.dataset import Fold
from regbench.core.errors import UsageError
from regbench.core.records import DataWarning
from regbench.data.checks.ties import tied_targets
from regbench.data.source import Source
from regbench.protocols import Protocol


@dataclass(frozen=True, eq=False)
class SplitData:
    source: Source
    protocol: Protocol

    @classmethod
    def of(cls, source: Source, protocol: Protocol) -> "SplitData":
        protocol = protocol.on(source.origin)
        return cls(replace(source, key=protocol.key) if protocol.key else source, protocol)

    @cached_property
    def shape(self) -> Shape:
        """Of a shipped dataset under a paper's protocol, it is known without the data."""
        return Shape(self.protocol.training_rows(self.source), self.source.columns)

    @cached_property
    def folds(self) -> list[Fold]:
        return self.protocol.folds(self.source.load())

    @cached_property
    def warnings(self) -> tuple[DataWarning, ...]:
        """What is stored with each result, to be noted wherever its scores are shown."""
        return (*self.source.warnings, *tied_targets(self.source.load()))

    @property
    def notes(self) -> list[str]:
        """What was read and, under `time:`, the first and last time of each block."""
        notes = list(self.source.notes)
        if self.protocol.key and self.protocol.key.kind == "time":
            notes += [
                f"Fold {fold.number} trains on {self._period(fold.train)}, validates on "
                f"{self._period(fold.validation)} and tests on {self._period(fold.test)}."
                for fold in self.folds
            ]
        return notes

    def _period(self, rows: Indices) -> str:
        dataset = self.source.load()
        assert dataset.key is not None
        places = dataset.key[rows]
        return f"{dataset.times[places.min()]} to {dataset.times[places.max()]}"

    def check_folds(self, numbers: Sequence[int]) -> None:
        """Refuse these folds if a model could learn nothing from one of them."""
        y = self.source.load().y
        constant = [str(number) for number in numbers if not np.ptp(y[self.folds[number].train])]
        if constant:
            raise UsageError(
                f"The training targets of {self.source.name} are constant in "
                f"{'folds' if constant[1:] else 'fold'} {', '.join(constant)} of "
                f"{self.protocol.name}, so no model can be fitted there. The target varies in too "
                "few rows: add more such rows, or choose another --protocol."
            )
