"""The cdf and log density of a PyTorch distribution, on the whole line.

PyTorch's own hold only inside the support: outside it an Exponential's density keeps growing. It
also has no cdf for some families. So mixtures and transforms are taken apart here, and each part is
asked only where it is defined. Arguments and results have the shape of the batch and the event.
"""

from collections.abc import Callable
from math import inf
from typing import Any

import torch
from scipy.special import betainc, fdtr, stdtr
from torch import Tensor
from torch import distributions as td

from regbench.core.errors import ModelError
from regbench.distributions.continuous import DISCRETE

_MISSING_CDFS: dict[type, Callable[[Any, Tensor], tuple[Any, ...]]] = {
    td.Beta: lambda d, x: (betainc, d.concentration1, d.concentration0, x),
    td.FisherSnedecor: lambda d, x: (fdtr, d.df1, d.df2, x),
    td.StudentT: lambda d, x: (stdtr, d.df, (x - d.loc) / d.scale),
}
"""The SciPy function and its arguments, for each family that has no cdf in PyTorch."""


def cdf(d: Any, x: Tensor) -> Tensor:
    if _inherits(d, td.Independent, "cdf"):
        return cdf(d.base_dist, x)
    if _inherits(d, td.MixtureSameFamily, "cdf"):
        axis, log_weights = _components(d)
        return (log_weights.exp() * cdf(d.component_distribution, x.unsqueeze(axis))).sum(axis)
    if _inherits(d, td.TransformedDistribution, "cdf"):
        sign = torch.ones_like(x)
        for transform in reversed(_flattened(d.transforms)):
            x, sign = transform.inv(_clipped(x, transform.codomain)), sign * _sign(transform)
        below = cdf(d.base_dist, x)
        return torch.where(sign > 0, below, 1 - below)
    if _support(d).is_discrete:
        raise ModelError(DISCRETE)
    return _own_cdf(d, _clipped(x, _support(d)))


def log_prob(d: Any, x: Tensor) -> Tensor:
    if _inherits(d, td.Independent, "log_prob"):
        return log_prob(d.base_dist, x)
    if _inherits(d, td.MixtureSameFamily, "log_prob"):
        axis, log_weights = _components(d)
        terms = log_weights + log_prob(d.component_distribution, x.unsqueeze(axis))
        return terms.logsumexp(axis)
    x = x.expand(torch.broadcast_shapes(x.shape, d.batch_shape + d.event_shape))  # type: ignore[no-untyped-call]
    if _inherits(d, td.TransformedDistribution, "log_prob"):
        is_inside, stretch = torch.ones_like(x, dtype=torch.bool), torch.zeros_like(x)
        for transform in reversed(_flattened(d.transforms)):
            is_inside = is_inside & transform.codomain.check(x).reshape(x.shape)
            x, image = transform.inv(x), x
            stretch = stretch + transform.log_abs_det_jacobian(x, image).reshape(x.shape)
        return torch.where(is_inside, log_prob(d.base_dist, x) - stretch, -inf)
    return torch.where(_support(d).check(x), d.log_prob(x), -inf).reshape(x.shape)


def _own_cdf(d: Any, x: Tensor) -> Tensor:
    try:
        return torch.as_tensor(d.cdf(x))
    except NotImplementedError:
        for family, call in _MISSING_CDFS.items():
            if isinstance(d, family):
                function, *arguments = call(d, x)
                return torch.as_tensor(function(*(each.numpy() for each in arguments)))
    raise ModelError(f"its {type(d).__name__} has no `cdf`; give it one, or return Samples of it")


def _inherits(d: Any, base: type, method: str) -> bool:
    return isinstance(d, base) and getattr(type(d), method) is getattr(base, method)


def _components(mixture: Any) -> tuple[int, Tensor]:
    """The axis of a mixture's components, and their log weights along it."""
    log_weights = mixture.mixture_distribution.logits.log_softmax(-1)
    event = mixture.event_shape
    return -1 - len(event), log_weights.reshape(log_weights.shape + event)


def _flattened(transforms: list[Any]) -> list[Any]:
    steps = []
    for each in transforms:
        steps += _flattened(each.parts) if isinstance(each, td.ComposeTransform) else [each]
    return steps


def _sign(transform: Any) -> Any:
    try:
        return transform.sign
    except NotImplementedError:
        name = type(transform).__name__
        raise ModelError(f"its {name} has no `sign`, so the distribution has no cdf") from None


def _support(d: Any) -> Any:
    try:
        return d.support or td.constraints.real
    except NotImplementedError:  # A user's subclass need not declare one.
        return td.constraints.real


def _clipped(x: Tensor, constraint: Any) -> Tensor:
    low = torch.as_tensor(getattr(constraint, "lower_bound", -inf), dtype=x.dtype)
    high = torch.as_tensor(getattr(constraint, "upper_bound", inf), dtype=x.dtype)
    return x.maximum(low).minimum(high)
