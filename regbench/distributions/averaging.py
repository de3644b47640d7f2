"""Combines the distributions of a bag's members into one."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp

from regbench.core.arrays import Floats
from regbench.core.empirical import FINE_LEVELS, Quantiles, Samples
from regbench.core.mixture import MAX_COMPONENTS, GaussianMixture
from regbench.core.prediction import Distribution
from regbench.distributions.continuous import Continuous


def averaged(members: Sequence[Distribution], rows: int) -> Distribution:
    """Return the members' equal mixture, or their mean quantiles where they give only those."""
    normals = [each for each in members if isinstance(each, GaussianMixture)]
    if len(normals) == len(members) and sum(x.means.shape[1] for x in normals) <= MAX_COMPONENTS:
        weights, means, stds = zip(*((x.weights, x.means, x.stds) for x in normals), strict=True)
        return GaussianMixture(np.hstack(weights) / len(normals), np.hstack(means), np.hstack(stds))
    draws = [each.draws for each in members if type(each) is Samples]
    if len(draws) == len(members) and len({each.shape for each in draws}) == 1:
        return Samples(np.hstack(draws))
    if any(isinstance(each, Quantiles | Samples) for each in members):
        return _mean_quantiles(members)

    def cdf(y: Floats) -> Floats:
        return np.asarray(np.mean([each.cdf(y) for each in members], axis=0))

    def logpdf(y: Floats) -> Floats:
        densities = [each.logpdf(y) for each in members]
        return np.asarray(logsumexp(densities, axis=0) - np.log(len(members)))

    return Continuous(rows, own_cdf=cdf, own_logpdf=logpdf)


def _mean_quantiles(members: Sequence[Distribution]) -> Quantiles:
    offered = members[0].levels if isinstance(members[0], Quantiles) else FINE_LEVELS
    levels = [level for level in offered if all(each.reaches(level) for each in members)]
    values = [np.mean([each.quantile(level) for each in members], axis=0) for level in levels]
    return Quantiles(levels, np.column_stack(values))
