"""A continuous distribution, completed from the functions that it has."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError
from regbench.core.prediction import Distribution
from regbench.distributions.bisection import ROUNDING, invert
from regbench.distributions.quadrature import integrated_crps
from regbench.distributions.rows import RowFunction

DISCRETE = (
    "its distribution is discrete, and a probability cannot be compared with a density; "
    "return Samples of it, or a Histogram"
)

_LANDMARKS = (0.23, 0.51, 0.79)
"""Three levels near the quartiles. The quartiles themselves fall in the gaps of an even mixture."""


@dataclass(frozen=True, eq=False)
class Continuous:
    """One distribution per row. What is left out is computed from the cdf."""

    rows: int
    own_cdf: RowFunction
    own_logpdf: RowFunction
    own_survival: RowFunction | None = None
    """The function 1 - cdf, computed without the rounding error of the subtraction."""
    own_quantile: RowFunction | None = None
    own_crps: RowFunction | None = None

    def __post_init__(self) -> None:
        self.cdf(np.zeros(self.rows))  # Shows invalid parameters, which a closed form might not.

    def logpdf(self, y: Floats) -> Floats:
        values = self.own_logpdf(y)
        if bad := np.count_nonzero(values == np.inf):
            raise ModelError(f"its density is infinite at the target in {bad} of {self.rows} rows")
        return values

    def cdf(self, y: Floats) -> Floats:
        return _probabilities(self.own_cdf(y), "cdf")

    def quantile(self, level: float) -> Floats:
        if self.own_quantile is None:
            return invert(self.cdf, level, self.rows)
        values = self.own_quantile(np.full(self.rows, level))
        if 0 < level < 1 and np.isinf(values).any():
            raise ModelError(f"its {level:g} quantile is infinite; is a parameter infinite?")
        return values

    def reaches(self, level: float) -> bool:
        return True

    def crps(self, y: Floats) -> Floats:
        if self.own_crps is not None:
            return self.own_crps(y)
        for x in (y, *self.landmarks):  # A survival function that is too low would flatter it.
            if (np.abs(self.cdf(x) + self._survival(x) - 1) > ROUNDING).any():
                raise ModelError("its survival function is not 1 minus its cdf")
        return integrated_crps(self.cdf, self._survival, y, self._least_crps(y))

    @cached_property
    def landmarks(self) -> list[Floats]:
        """A low, a middle and a high quantile, which say where each row's mass lies."""
        low, middle, high = (self.quantile(level) for level in _LANDMARKS)
        if (high <= low).any():
            raise ModelError("its quantiles do not rise: a row's mass sits on a single value")
        return [low, middle, high]

    def _least_crps(self, y: Floats) -> Floats:
        """Bound CRPS from below: its integrand tops 1/25 across the landmarks and out to y."""
        low, _, high = self.landmarks
        return np.asarray((np.maximum(high, y) - np.minimum(low, y)) / 25)

    def _survival(self, x: Floats) -> Floats:
        if self.own_survival is None:
            return 1 - self.cdf(x)
        return _probabilities(self.own_survival(x), "survival function")


def infinite_crps_reason(distribution: Distribution, crps: Floats) -> str | None:
    """Explain to the user why `crps`, as `distribution.crps` returned it, is infinite.

    Return None if no tail is the cause. A value that is not finite has then overflowed.
    """
    count = np.count_nonzero(np.isposinf(crps))
    if not (count and isinstance(distribution, Continuous)):
        return None
    return (
        f"CRPS is infinite in {count} of {len(crps)} rows: a predicted tail is too heavy, like "
        "that of a Student-t with half a degree of freedom or less."
    )


def _probabilities(values: Floats, name: str) -> Floats:
    outside = values[(values < -ROUNDING) | (values > 1 + ROUNDING)]
    if outside.size:
        raise ModelError(f"its {name} gives {outside[0]:g}, which is not between 0 and 1")
    return values.clip(0, 1)
