"""The distributions of `torch.distributions`."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any
from weakref import ref

import torch
from torch import distributions as td

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError
from regbench.core.mixture import MAX_COMPONENTS, GaussianMixture
from regbench.distributions import pytorch_functions as functions
from regbench.distributions.closed_forms import closed_form
from regbench.distributions.continuous import Continuous
from regbench.distributions.custom import check_density
from regbench.distributions.rows import RowFunction, check_shape, row_function

_CLOSED_FORMS: dict[type, Callable[[Any], tuple[str, list[Any], Any, Any]]] = {
    td.Beta: lambda d: ("beta", [d.concentration1, d.concentration0], 0, 1),
    td.Cauchy: lambda d: ("cauchy", [], d.loc, d.scale),
    td.Exponential: lambda d: ("expon", [], 0, 1 / d.rate),
    td.Gamma: lambda d: ("gamma", [d.concentration], 0, 1 / d.rate),
    td.Laplace: lambda d: ("laplace", [], d.loc, d.scale),
    td.LogNormal: lambda d: ("lognorm", [d.scale], 0, d.loc.exp()),
    td.Normal: lambda d: ("norm", [], d.loc, d.scale),
    td.StudentT: lambda d: ("t", [d.df], d.loc, d.scale),
    td.Uniform: lambda d: ("uniform", [], d.low, d.high - d.low),
}
"""Functions that give a distribution's family, shape parameters, location and scale."""


def from_torch(predicted: Any, rows: int) -> Continuous | GaussianMixture:
    if predicted.event_shape.numel() > 1:
        raise ModelError("its distribution is multivariate; give each row's own marginal")
    shape = (*predicted.batch_shape, *predicted.event_shape)
    check_shape(shape, rows)
    parts: dict[int, Any] = {}
    d = _without_events(_in_float64(predicted, parts))
    is_torchs_own = all(map(_is_torchs_own, parts.values()))
    for part in parts.values():
        _check_parameters(part)
    if _is_gaussian_mixture(d):
        normal = _without_events(d.component_distribution)
        mixture = (d.mixture_distribution.logits.softmax(-1), normal.loc, normal.scale)
        components = mixture[0].shape[-1]
        return GaussianMixture(*(p.reshape(-1, components).expand(rows, -1) for p in mixture))

    def on_rows(function: Callable[[torch.Tensor], torch.Tensor], name: str) -> RowFunction:
        def call(x: Floats) -> torch.Tensor:
            with torch.no_grad():
                return function(torch.from_numpy(x).reshape(shape or rows)).reshape(-1)

        return row_function(call, rows, name)

    crps = None
    if type(d) in _CLOSED_FORMS:
        crps = closed_form(*_CLOSED_FORMS[type(d)](d), rows)
    # A subclass may change the cdf and inherit an inverse that no longer fits it.
    has_inverse = is_torchs_own and _has_icdf(d, shape)
    distribution = Continuous(
        rows,
        own_cdf=on_rows(partial(functions.cdf, d), "cdf"),
        own_logpdf=on_rows(partial(functions.log_prob, d), "log_prob"),
        own_quantile=on_rows(d.icdf, "icdf") if has_inverse else None,
        own_crps=crps,
    )
    if not is_torchs_own:
        check_density(distribution)
    return distribution


def _in_float64(value: Any, parts: dict[int, Any]) -> Any:
    """Return a float64 copy on the CPU that does not refuse values outside its support.

    `parts` collects the copies of its distributions and transforms, by the original's id: a
    transform and its inverse point at each other.
    """
    if id(value) in parts:
        return parts[id(value)]
    if isinstance(value, torch.Tensor):
        value = value.detach().cpu()
        return value.double() if value.is_floating_point() else value
    if isinstance(value, torch.nn.Module):
        parts[id(value)] = deepcopy(value).cpu().double()
        return parts[id(value)]
    if type(value) in (list, tuple):
        return type(value)(_in_float64(each, parts) for each in value)
    if isinstance(value, ref):  # A transform's cache of its inverse, which points at the original.
        return None
    if not isinstance(value, td.Distribution | td.Transform):
        return value
    copy = parts[id(value)] = object.__new__(type(value))
    vars(copy).update({name: _in_float64(each, parts) for name, each in vars(value).items()})
    vars(copy)["_validate_args"] = False
    return copy


def _check_parameters(part: Any) -> None:
    """Refuse invalid parameters, since training code often turns PyTorch's own check off."""
    if not (isinstance(part, td.Distribution) and _is_torchs_own(part)):
        return
    for name, constraint in part.arg_constraints.items():
        if name not in vars(part) or td.constraints.is_dependent(constraint):  # type: ignore[no-untyped-call]
            continue
        if not constraint.check(vars(part)[name]).all():  # type: ignore[no-untyped-call]
            raise ModelError(f"the `{name}` of its {type(part).__name__} is NaN or out of range")


def _is_torchs_own(part: Any) -> bool:
    return type(part).__module__.startswith("torch.distributions.")


def _without_events(d: Any) -> Any:
    """Unwrap `Independent`, which changes nothing where an event is a single number."""
    return _without_events(d.base_dist) if type(d) is td.Independent else d


def _is_gaussian_mixture(d: Any) -> bool:
    return (
        type(d) is td.MixtureSameFamily
        and type(_without_events(d.component_distribution)) is td.Normal
        and d.mixture_distribution.logits.shape[-1] <= MAX_COMPONENTS
    )


def _has_icdf(d: Any, shape: tuple[int, ...]) -> bool:
    try:
        d.icdf(torch.full(shape, 0.5, dtype=torch.float64))
    except NotImplementedError:
        return False
    return True
