"""SciPy's distributions: frozen ones such as `stats.t(3)`, and newer ones like `stats.Normal`."""

from typing import Any

import numpy as np
from scipy import stats

from regbench.core.errors import ModelError
from regbench.distributions.closed_forms import FAMILIES, closed_form
from regbench.distributions.continuous import DISCRETE, Continuous
from regbench.distributions.custom import check_density, from_methods
from regbench.distributions.rows import RowFunction, check_shape, row_function


def from_scipy(predicted: Any, rows: int) -> Continuous:
    family: Any = getattr(predicted, "dist", predicted)
    # By name, since SciPy exports no base class of its newer distributions.
    bases = {base.__name__ for base in type(family).__mro__}
    if bases & {"rv_discrete", "DiscreteDistribution"}:
        raise ModelError(DISCRETE)
    if bases & {"multi_rv_frozen", "multi_rv_generic"}:
        raise ModelError("its distribution is multivariate; give each row's own marginal")
    if "rv_continuous" in bases and family is not predicted:
        return _frozen(predicted, rows)
    if "_ProbabilityDistribution" in bases:
        return _random_variable(predicted, rows)
    name = getattr(family, "name", "")
    if family is getattr(stats, name, None):
        raise ModelError(f"its distribution has no parameters; call stats.{name}(...)")
    return from_methods(predicted, rows)


def _frozen(frozen: Any, rows: int) -> Continuous:
    family = frozen.dist
    names = (family.shapes or "").replace(",", " ").split()
    positional = dict(zip([*names, "loc", "scale"], frozen.args, strict=False))
    given = {"loc": 0, "scale": 1, **positional, **frozen.kwds}
    shapes = [np.shape(value) for value in given.values()]
    try:
        shape = np.broadcast_shapes(*shapes)
    except ValueError:
        raise ModelError(f"its distribution's parameters differ in shape: {shapes}") from None
    check_shape(shape, rows)
    is_scipys_own = type(family) is type(getattr(stats, family.name, None))
    crps = None
    if is_scipys_own and family.name in FAMILIES:
        parameters = [given[name] for name in names]
        crps = closed_form(family.name, parameters, given["loc"], given["scale"], rows)
    distribution = _continuous(frozen, ("cdf", "logpdf", "sf", "ppf"), crps, rows)
    if not is_scipys_own:
        check_density(distribution)
    return distribution


def _random_variable(variable: Any, rows: int) -> Continuous:
    check_shape(np.shape(variable.cdf(0.0)), rows)
    crps = None
    if type(variable) is stats.Normal:
        crps = closed_form("norm", [], variable.mu, variable.sigma, rows)
    return _continuous(variable, ("cdf", "logpdf", "ccdf", "icdf"), crps, rows)


def _continuous(
    predicted: Any, names: tuple[str, str, str, str], crps: RowFunction | None, rows: int
) -> Continuous:
    cdf, logpdf, survival, quantile = (
        row_function(getattr(predicted, name), rows, name) for name in names
    )
    return Continuous(rows, cdf, logpdf, survival, quantile, crps)
