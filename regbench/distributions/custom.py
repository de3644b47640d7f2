"""Wraps any object that has the methods `logpdf` and `cdf`."""

from typing import Any

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError
from regbench.distributions.continuous import DISCRETE, Continuous
from regbench.distributions.rows import row_function


def from_methods(predicted: Any, rows: int) -> Continuous:
    """Wrap `logpdf` and `cdf`. Its own quantiles or CRPS might disagree, so they are ignored."""
    if hasattr(predicted, "logpmf") and not hasattr(predicted, "logpdf"):
        raise ModelError(DISCRETE)
    for name in ("logpdf", "cdf"):
        if not hasattr(predicted, name):
            raise ModelError(f"its distribution, a {type(predicted).__name__}, has no `{name}`")
    distribution = Continuous(
        rows,
        own_cdf=row_function(predicted.cdf, rows, "cdf"),
        own_logpdf=row_function(predicted.logpdf, rows, "logpdf"),
    )
    check_density(distribution)
    return distribution


def check_density(distribution: Continuous) -> None:
    """Refuse a density that is not its cdf's slope, since a wrong constant would flatter the NLL.

    They are compared at three points of each row, over a wide span, which rounding does not upset,
    and a narrow one, which misses most jumps. One agreement clears a row.
    """
    low, _, high = distribution.landmarks
    gaps = [
        distribution.own_logpdf(x) - _log_slope(distribution, x, share * (high - low))
        for x in distribution.landmarks
        for share in (1e-3, 1e-6)
    ]
    is_off = np.asarray((np.abs(gaps) > 0.01).all(axis=0))
    if is_off.mean() > 0.1:
        raise ModelError(
            f"its logpdf is not the log of its cdf's slope in {is_off.sum()} of {len(is_off)} rows "
            f"(off by {gaps[0][is_off][0]:+.3g} in one); both must describe one continuous "
            "distribution, in the target's own units"
        )


def _log_slope(distribution: Continuous, x: Floats, reach: Floats) -> Floats:
    reach = np.maximum(reach, np.spacing(np.abs(x)))
    left, right = x - reach, x + reach
    mass = distribution.cdf(right) - distribution.cdf(left)
    return np.asarray(np.log(mass.clip(np.finfo(np.float64).tiny)) - np.log(right - left))
