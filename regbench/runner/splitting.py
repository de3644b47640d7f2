"""A dataset under a protocol. All the cells of a run share its reading and its folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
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
from regbench.protocols.base import Split


@dataclass(frozen=True, eq=False)
class SplitData:
    source: Source
    protocol: Protocol
    _built: list[Fold] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def of(cls, source: Source, protocol: Protocol) -> "SplitData":
        protocol = protocol.on(source.origin)
        return cls(replace(source, key=protocol.key) if protocol.key else source, protocol)

    @cached_property
    def shape(self) -> Shape:
        """The problem's size. A paper's protocol knows a shipped dataset's without its rows."""
        if self.source.folder:
            return Shape(len(self.fold(0).train), self.source.columns)
        return Shape(self.protocol.training_rows(self.source), self.source.columns)

    def fold(self, number: int) -> Fold:
        """Return a fold. Those after it are not built until they are asked for."""
        while len(self._built) <= number:
            self._built.append(Fold(len(self._built), *next(self._splits)))
        return self._built[number]

    @property
    def folds(self) -> list[Fold]:
        self._built.extend(
            Fold(n, *split) for n, split in enumerate(self._splits, len(self._built))
        )
        return self._built

    @cached_property
    def _splits(self) -> Iterator[Split]:
        return iter(self.protocol.splits(self.source.load()))

    @cached_property
    def warnings(self) -> tuple[DataWarning, ...]:
        """The warnings that are stored with each result, and shown wherever its scores are."""
        return (*self.source.warnings, *tied_targets(self.source.load()))

    @property
    def notes(self) -> list[str]:
        """Notes on what was read and, under `time:`, on the period of each block."""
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

    def check_folds(self, folds: Sequence[Fold]) -> None:
        """Refuse these folds if a model could learn nothing from one of them."""
        y = self.source.load().y
        constant = [str(fold.number) for fold in folds if not np.ptp(y[fold.train])]
        if constant:
            raise UsageError(
                f"The training targets of {self.source.name} are constant in "
                f"{'folds' if constant[1:] else 'fold'} {', '.join(constant)} of "
                f"{self.protocol.name}, so no model can be fitted there. The target varies in too "
                "few rows: add more such rows, raise any --train-fraction, or choose another "
                "--protocol."
            )
