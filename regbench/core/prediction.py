"""The predictions of a fitted model for new rows."""

from dataclasses import dataclass
from typing import Protocol

from regbench.core.arrays import Floats


class Distribution(Protocol):
    """One predictive distribution per row. Each method gives one value per row."""

    def crps(self, y: Floats) -> Floats:
        """Return each row's CRPS, which is infinite where a tail is too heavy."""

    def cdf(self, y: Floats) -> Floats: ...

    def quantile(self, level: float) -> Floats: ...

    def reaches(self, level: float) -> bool:
        """Return whether the model gave this quantile. If not, `quantile` gives a nearer one."""

    def logpdf(self, y: Floats) -> Floats | None:
        """Return the log density, or None if there is none. It is -inf outside the support."""


@dataclass(frozen=True, eq=False)
class Prediction:
    """A point forecast, with a distribution if the model has one."""

    point: Floats
    distribution: Distribution | None = None
    from_residuals: bool = False
    """Whether the distribution is only a Normal with the spread of the validation residuals."""
