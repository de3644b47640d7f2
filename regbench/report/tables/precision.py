"""Chooses the digits with which a column of scores is printed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import floor, log10
from statistics import median_low

from regbench.report.wording import decimals_for
from regbench.scoring.intervals import Estimate, Spread
from regbench.scoring.metrics import Metric

_TINY, _HUGE = 0.01, 10_000
"""The range outside which a column's middle figure gives the column a power of ten."""

_OUTLIER = 1e6
"""The size, after its column's power of ten, at which a figure gets an exponent of its own."""

_MOST_DIGITS = 6

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Precision:
    decimals: int
    """The last place that is printed, in the metric's own unit: -2 stands for hundreds."""
    power: int = 0
    """The power of ten that the figures are printed as multiples of."""
    trims: bool = False
    """Whether a figure far above the others gives up the decimals that say nothing of it."""
    digits: int | None = None
    """The significant digits of every mean, if the user chose them."""

    @classmethod
    def of(cls, estimates: Sequence[Estimate], metric: Metric, scaled: bool) -> "Precision":
        """Print down to the first digit of the smallest standard error.

        The column's middle figure keeps at least three digits, and its smallest two. A metric on
        a fixed scale, such as the NLL, keeps at least two decimals.
        """
        sizes = [abs(each.mean) for each in estimates if each.mean] or [1.0]
        middle = median_low(sizes) if metric.relative else 1.0
        wanted = [_place(middle, 3), _place(min(sizes), 2) if metric.relative else 2]
        errors = [each.error for each in estimates if each.error > 1e-9 * abs(each.mean)]
        wanted.append(_place(min(errors), 1) if errors else _place(middle, 4))
        power = floor(log10(middle)) if scaled and not _TINY <= middle < _HUGE else 0
        return cls(min(max(wanted), _place(middle, _MOST_DIGITS)), power, trims=True)

    @property
    def unit(self) -> str:
        """The power of ten as a heading gives it, or nothing."""
        return f"×10{str(self.power).translate(_SUPERSCRIPTS)}" if self.power else ""

    def decimals_for(self, estimate: Estimate) -> int:
        """Return the last place that is printed of one figure, in the metric's own unit."""
        decimals = self.decimals
        if self.digits:
            decimals = _place(float(f"{estimate.mean:.{self.digits}g}") or 1.0, self.digits)
        elif self.trims and estimate.mean and estimate.error:
            decimals = min(decimals, max(_place(estimate.mean, 4), _place(estimate.error, 1)))
        return max(decimals, -self.power)

    def text(self, estimate: Estimate, spread: Spread | None) -> str:
        scale = 10.0**self.power
        scaled = replace(estimate, mean=estimate.mean / scale, error=estimate.error / scale)
        if self.trims and abs(scaled.mean) >= _OUTLIER:
            return _with_exponents(scaled, spread)
        decimals = self.decimals_for(estimate) + self.power
        if spread == "interval":
            decimals = parting(scaled, decimals)
        elif self.digits and spread and (width := scaled.width(spread)) > 0:
            places = max(decimals, _place(width, 1))  # A spread is never rounded to zero.
            return f"{scaled.text(None, decimals)} ± {width:.{places}f}"
        return scaled.text(spread, decimals)


def parting(estimate: Estimate, decimals: int) -> int:
    """Return `decimals`, or as many more as tell the ends of the 95% interval apart."""
    low, high = estimate.interval
    if round(low, decimals) != round(high, decimals) or high - low <= 1e-9 * abs(estimate.mean):
        return decimals
    return max(decimals + 1, decimals_for(high - low, 1))


def _place(value: float, digits: int) -> int:
    return digits - 1 - floor(log10(abs(value)))


def _with_exponents(estimate: Estimate, spread: Spread | None) -> str:
    if spread is None or estimate.folds < 2:
        return f"{estimate.mean:.1e}"
    if spread == "interval":
        return "[{:.1e}, {:.1e}]".format(*estimate.interval)
    return f"{estimate.mean:.1e} ± {estimate.width(spread):.0e}"
