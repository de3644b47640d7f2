"""The CRPS of common families at location 0 and scale 1, under their names in SciPy.

These stay finite where textbook forms overflow, as with a thousand degrees of freedom, and hold
for a target outside the support. `FAMILIES[name](z, *shapes)` takes SciPy's shape parameters.
"""

from collections.abc import Callable, Sequence
from math import log, pi, sqrt
from typing import Any

import numpy as np
from scipy.special import betainc, betaln, erf, gammainc, ndtr, owens_t, stdtr

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError
from regbench.distributions.rows import RowFunction, as_floats, row_function

_LEAST_DF = 0.5
"""The degrees of freedom above which a Student-t's CRPS is finite. Its mean needs more than 1."""


def closed_form(family: str, shapes: Sequence[Any], loc: Any, scale: Any, rows: int) -> RowFunction:
    """Return a family's CRPS function. Each parameter is a scalar or has a value for each row."""
    loc, scale, *shapes = (as_floats(each).ravel() for each in (loc, scale, *shapes))
    if not (np.isfinite(loc).all() and np.isfinite(scale).all()):
        raise ModelError("a predicted location or scale is NaN or infinite")
    if (scale <= 0).any():
        raise ModelError(f"a predicted spread is negative or zero ({scale.min():g})")

    def crps(y: Floats) -> Floats:
        values = scale * FAMILIES[family]((y - loc) / scale, *shapes)
        diverges = family == "t" and shapes[0] <= _LEAST_DF
        if (np.isinf(values) & np.logical_not(diverges)).any():
            raise ModelError("its predictions are so far off that the CRPS overflows")
        return np.asarray(values)

    return row_function(crps, rows, "CRPS")


def _normal(z: Floats) -> Any:
    return z * erf(z / sqrt(2)) + sqrt(2 / pi) * np.exp(-(z**2) / 2) - 1 / sqrt(pi)


def _skew_normal(z: Floats, a: Floats) -> Any:
    """Return z (2 F(z) - 1) - 2 M(z) + 2 E M(X), where M(z) integrates x f(x) up to z.

    Quadrature would be slow, as SciPy itself integrates this cdf's tails point by point.
    """
    mean, slant = sqrt(2 / pi) * a / np.hypot(1, a), a / np.hypot(sqrt(2), a)
    below = ndtr(z) - 2 * owens_t(z, a)
    density = sqrt(2 / pi) * np.exp(-(z**2) / 2) * ndtr(a * z)
    mean_below = mean * ndtr(z * np.hypot(1, a)) - density
    expected = mean * (0.5 + np.arcsin(slant) / pi) - (0.5 + np.arcsin(slant**2) / pi) / sqrt(pi)
    return z * (2 * below - 1) - 2 * mean_below + 2 * expected


def _cauchy(z: Floats) -> Any:
    return (2 * z * np.arctan(z) - np.log1p(z**2) + log(4)) / pi


def _student(z: Floats, df: Floats) -> Any:
    df = np.minimum(df, 1e12)  # SciPy allows infinity.
    log_norm = betaln(0.5, df / 2)
    near = np.exp((1 - df) / 2 * np.log1p(z**2 / df) - log_norm)
    apart = np.exp(betaln(0.5, df - 0.5) - 2 * log_norm)
    crps = z * (2 * stdtr(df, z) - 1) + 2 * np.sqrt(df) * (near - apart) / (df - 1)
    return np.select([df <= _LEAST_DF, np.abs(df - 1) < 1e-8], [np.inf, _cauchy(z)], crps)


def _laplace(z: Floats) -> Any:
    return np.abs(z) + np.exp(-np.abs(z)) - 0.75


def _logistic(z: Floats) -> Any:
    return z + 2 * np.logaddexp(0, -z) - 1


def _uniform(z: Floats) -> Any:
    inside = z.clip(0, 1)
    return np.abs(z - inside) + inside**2 - inside + 1 / 3


def _exponential(z: Floats) -> Any:
    return np.abs(z) + 2 * np.exp(-z.clip(0)) - 1.5


def _gamma(z: Floats, a: Floats) -> Any:
    below, mean_below = gammainc(a, z.clip(0)), gammainc(a + 1, z.clip(0))
    return z * (2 * below - 1) - a * (2 * mean_below - 1) - np.exp(-betaln(0.5, a))


def _lognormal(z: Floats, s: Floats) -> Any:
    w = np.log(z.clip(0)) / s
    return z * (2 * ndtr(w) - 1) - 2 * np.exp(s**2 / 2) * (ndtr(w - s) - ndtr(-s / sqrt(2)))


def _beta(z: Floats, a: Floats, b: Floats) -> Any:
    below, mean_below = betainc(a, b, z.clip(0, 1)), betainc(a + 1, b, z.clip(0, 1))
    apart = 2 / a * np.exp(betaln(2 * a, 2 * b) - 2 * betaln(a, b))
    return z * (2 * below - 1) + a / (a + b) * (1 - 2 * mean_below - apart)


FAMILIES: dict[str, Callable[..., Any]] = {
    "beta": _beta,
    "cauchy": _cauchy,
    "expon": _exponential,
    "gamma": _gamma,
    "laplace": _laplace,
    "logistic": _logistic,
    "lognorm": _lognormal,
    "norm": _normal,
    "skewnorm": _skew_normal,
    "t": _student,
    "uniform": _uniform,
}
