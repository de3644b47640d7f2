"""A prediction set against its targets, row by row. Every metric is a summary of this."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regbench.core.arrays import Floats, Indices
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Distribution
from regbench.core.records import LEVELS
from regbench.distributions import Histogram
from regbench.distributions.bisection import ROUNDING

ROW_COLUMNS = (
    *("row", "target", "prediction", "nll", "crps", "pit"),
    *(f"{end}_{level}" for level in LEVELS for end in ("low", "high")),
)

FEW_ROWS = 20
"""The number of rows below which a test set is too small to be scored alone."""

_SAME_VALUE = 1e-12
"""The share of their size by which values may differ through rounding, as after rescaling."""


@dataclass(frozen=True, eq=False)
class PointForecast:
    y: Floats
    point: Floats

    def records(self, rows: Indices) -> NDArray[Any]:
        """Return a record of `ROW_COLUMNS` for each row. What does not exist is NaN."""
        known = {"row": rows, "target": self.y, "prediction": self.point, **self._further_columns()}
        columns = [known.get(name, np.full(len(rows), np.nan)) for name in ROW_COLUMNS]
        kinds = [(name, "<i8" if name == "row" else "<f8") for name in ROW_COLUMNS]
        return np.asarray(np.rec.fromarrays(columns, dtype=np.dtype(kinds)).view(np.ndarray))

    def _further_columns(self) -> dict[str, Floats]:
        return {}


@dataclass(frozen=True, eq=False)
class Forecast(PointForecast):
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
        """The cdf at the target. Where the cdf jumps there, a random point within the jump."""
        before, after = self._jump
        return np.asarray(before + self._generator().random(len(self.y)) * (after - before))

    @cached_property
    def ties(self) -> NDArray[np.bool_]:
        """Whether each target is a value to which its forecast gives a probability of its own."""
        before, after = self._jump
        return before < after

    def covered(self, level: int) -> Floats:
        """Return 1 for each target inside the central interval, and 0 for each outside it.

        A tied target counts by the share of its probability that lies between the interval's two
        levels. If it counted in full, even the true distribution of a count would cover too much.
        """
        low, high = self.intervals[level]
        inside = 1.0 * ((low <= self.y) & (self.y <= high))
        before, after = self._jump
        within = after.clip(*_ends(level)) - before.clip(*_ends(level))
        return np.asarray(np.divide(within, after - before, out=inside, where=self.ties))

    @cached_property
    def intervals(self) -> dict[int, tuple[Floats, Floats]]:
        """The ends of the central intervals that the distribution reaches, by level."""
        tails = {level: _ends(level) for level in LEVELS}
        return {
            level: (self.distribution.quantile(low), self.distribution.quantile(high))
            for level, (low, high) in tails.items()
            if self.distribution.reaches(low) and self.distribution.reaches(high)
        }

    def _further_columns(self) -> dict[str, Floats]:
        columns = {"crps": self.crps, "pit": self.pit}
        if self.nll is not None:
            columns["nll"] = self.nll
        for level, (low, high) in self.intervals.items():
            columns |= {f"low_{level}": low, f"high_{level}": high}
        return columns

    @cached_property
    def _jump(self) -> tuple[Floats, Floats]:
        """The cdf just before and just after each target. They are equal where it has no jump."""
        at_target = self.distribution.cdf(self.y).clip(0, 1)
        if isinstance(self.distribution, GaussianMixture | Histogram):
            return at_target, at_target
        reach = _SAME_VALUE * (np.abs(self.y) + self.unit)
        before, after = (self.distribution.cdf(self.y + x).clip(0, 1) for x in (-reach, reach))
        jumps = after - before > ROUNDING
        return np.where(jumps, before, at_target), np.where(jumps, after, at_target)

    def _generator(self) -> np.random.Generator:
        """Return a generator that is seeded by the test targets, which no model has seen.

        Small test sets often have the same targets, so the point forecasts tell those apart.
        """
        content = self.y.tobytes()
        if len(self.y) < FEW_ROWS:
            content += self.point.astype(np.float32).tobytes()
        return np.random.default_rng(list(hashlib.sha256(content).digest()))


def _ends(level: int) -> tuple[float, float]:
    """Return the levels of the two quantiles that bound a central interval."""
    return 0.5 - level / 200, 0.5 + level / 200
