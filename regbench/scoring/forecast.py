"""A prediction set against its targets, row by row. Every metric is a summary of this."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regbench.core.arrays import Floats, Indices
from regbench.core.prediction import Distribution
from regbench.core.records import LEVELS

ROW_COLUMNS = (
    *("row", "target", "prediction", "nll", "crps", "pit"),
    *(f"{end}_{level}" for level in LEVELS for end in ("low", "high")),
)


@dataclass(frozen=True, eq=False)
class Forecast:
    y: Floats
    point: Floats
    distribution: Distribution
    unit: float
    """The standard deviation of the fold's non-test targets."""

    @cached_property
    def nll(self) -> Floats | None:
        density = self.distribution.logpdf(self.y)
        return None if density is None else -density

    @cached_property
    def crps(self) -> Floats:
        return self.distribution.crps(self.y)

    @cached_property
    def pit(self) -> Floats:
        return self.distribution.cdf(self.y).clip(0, 1)

    @cached_property
    def intervals(self) -> dict[int, tuple[Floats, Floats]]:
        """The ends of the central intervals that the distribution reaches, by level."""
        tails = {level: (0.5 - level / 200, 0.5 + level / 200) for level in LEVELS}
        return {
            level: (self.distribution.quantile(low), self.distribution.quantile(high))
            for level, (low, high) in tails.items()
            if self.distribution.reaches(low) and self.distribution.reaches(high)
        }

    def records(self, rows: Indices) -> NDArray[Any]:
        """One of `ROW_COLUMNS` for each row. What does not exist is NaN."""
        absent = np.full(len(rows), np.nan)
        nll = absent if self.nll is None else self.nll
        ends = [end for level in LEVELS for end in self.intervals.get(level, (absent, absent))]
        columns = [rows, self.y, self.point, nll, self.crps, self.pit, *ends]
        kinds = [(name, "<i8" if name == "row" else "<f8") for name in ROW_COLUMNS]
        return np.asarray(np.rec.fromarrays(columns, dtype=np.dtype(kinds)).view(np.ndarray))
