"""A dataset under a protocol. All the cells of a run share its reading and its folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regbench.core.cell import Shape
from regbench.core.dataset import Fold
from regbench.core.errors import UsageError
from regbench.data.source import Source
from regbench.protocols import Protocol

_FEW_VALUES = 30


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

    @property
    def nll_warning(self) -> str | None:
        y = self.source.load().y
        if (values := len(np.unique(y))) > min(_FEW_VALUES, len(y) / 10):
            return None
        return (
            f"Warning: the target of {self.source.name} takes only {values} values. A flexible "
            "density can lower its NLL without limit by narrow peaks on them, so compare CRPS."
        )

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
