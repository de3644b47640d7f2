import numpy as np
import pytest
import torch
from scipy import stats
from torch import distributions as td

from regbench import GaussianMixture
from regbench.core.errors import ModelError
from regbench.distributions import as_distribution

Y = np.array([-1.5, 0.4, 3.0])
# Exact in float32, so that SciPy is given the same parameters.
LOC, SCALE, SHAPE = np.array([[-1, 0.25, 0.5], [2, 0.5, 1], [1.5, 4, 8]])
loc, scale, shape = torch.tensor(np.array([LOC, SCALE, SHAPE]), requires_grad=True).float()


def transformed(base, *transforms):
    return td.TransformedDistribution(base, list(transforms))


def twice(family, *parameters):
    """A mixture of two equal components."""
    doubled = (torch.stack([each, each], dim=1) for each in parameters)
    return td.MixtureSameFamily(td.Categorical(torch.tensor([0.3, 0.7])), family(*doubled))


def column_of(family):
    return lambda *parameters: td.Independent(family(*(p[..., None] for p in parameters)), 1)


class Logistic(td.Distribution):
    def __init__(self, loc, constant=0.0):
        self.loc, self.constant = loc, constant
        super().__init__(loc.shape, validate_args=False)

    def cdf(self, value):
        return torch.sigmoid(value - self.loc)

    def log_prob(self, value):
        z = value - self.loc
        return self.constant - z - 2 * torch.nn.functional.softplus(-z)


class Shifted(td.Normal):
    """Inherits an `icdf` that is no longer its own."""

    def cdf(self, value):
        return super().cdf(value - 1)

    def log_prob(self, value):
        return super().log_prob(value - 1)


PAIRS = {
    "normal": (td.Normal(loc, scale), stats.norm(LOC, SCALE)),
    "shared": (td.Normal(1.0, 2.0), stats.norm(1, 2)),
    "column": (td.Normal(loc[:, None], scale[:, None]), stats.norm(LOC, SCALE)),
    "independent": (column_of(td.Laplace)(loc, scale), stats.laplace(LOC, SCALE)),
    "t": (td.StudentT(shape, loc, scale), stats.t(SHAPE, LOC, SCALE)),
    "cauchy": (td.Cauchy(loc, scale), stats.cauchy(LOC, SCALE)),
    "exponential": (td.Exponential(scale), stats.expon(0, 1 / SCALE)),
    "gamma": (td.Gamma(shape, scale), stats.gamma(SHAPE, 0, 1 / SCALE)),
    "lognormal": (td.LogNormal(loc, scale), stats.lognorm(SCALE, 0, np.exp(LOC))),
    "beta": (td.Beta(shape, scale), stats.beta(SHAPE, SCALE)),
    "uniform": (td.Uniform(loc, loc + scale), stats.uniform(LOC, SCALE)),
    "gumbel": (td.Gumbel(loc, scale), stats.gumbel_r(LOC, SCALE)),
    "weibull": (td.Weibull(scale, 2.0), stats.weibull_min(2, 0, SCALE)),
    "pareto": (td.Pareto(scale, shape), stats.pareto(SHAPE, 0, SCALE)),
    "half normal": (td.HalfNormal(scale), stats.halfnorm(0, SCALE)),
    "inverse gamma": (td.InverseGamma(shape, scale), stats.invgamma(SHAPE, 0, SCALE)),
    "f": (td.FisherSnedecor(shape, 6.0), stats.f(SHAPE, 6)),
    "rescaled t": (
        transformed(td.StudentT(shape), td.AffineTransform(loc, -scale)),
        stats.t(SHAPE, LOC, SCALE),
    ),
    "shifted lognormal": (
        transformed(
            td.Normal(0.0, 1.0),
            td.ComposeTransform([td.ExpTransform(), td.AffineTransform(loc, scale)]),
        ),
        stats.lognorm(1, LOC, SCALE),
    ),
    "mixture of t": (twice(td.StudentT, shape, loc, scale), stats.t(SHAPE, LOC, SCALE)),
    "mixture of gamma": (twice(td.Gamma, shape, scale), stats.gamma(SHAPE, 0, 1 / SCALE)),
    "mixture of events": (twice(column_of(td.Laplace), loc, scale), stats.laplace(LOC, SCALE)),
    "mixture of normal events": (twice(column_of(td.Normal), loc, scale), stats.norm(LOC, SCALE)),
    "mirrored": (
        transformed(td.Exponential(scale), td.AffineTransform(0, -1)),
        stats.weibull_max(1, 0, 1 / SCALE),
    ),
    "changed normal": (Shifted(loc, scale), stats.norm(LOC + 1, SCALE)),
    "subclass": (Logistic(loc), stats.logistic(LOC)),
}


@pytest.mark.parametrize("name", PAIRS)
def test_it_scores_as_scipys_inside_and_outside_the_support(name):
    predicted, frozen = PAIRS[name]
    ours = as_distribution(predicted, 3)
    np.testing.assert_allclose(ours.logpdf(Y), frozen.logpdf(Y), rtol=1e-6)
    np.testing.assert_allclose(ours.cdf(Y), frozen.cdf(Y), atol=1e-6)
    np.testing.assert_allclose(ours.quantile(0.9), frozen.ppf(0.9), rtol=1e-5)
    np.testing.assert_allclose(ours.crps(Y), as_distribution(frozen, 3).crps(Y), rtol=1e-6)


def test_a_mixture_of_normals_keeps_its_own_density_and_gets_the_closed_form():
    logits, means, stds = torch.rand(3, 3, 4, generator=torch.Generator().manual_seed(0))
    predicted = td.MixtureSameFamily(td.Categorical(logits=logits), td.Normal(means, stds + 0.1))
    ours = as_distribution(predicted, 3)
    assert isinstance(ours, GaussianMixture)
    np.testing.assert_allclose(ours.logpdf(Y), predicted.log_prob(torch.tensor(Y)), rtol=1e-5)


def test_the_models_object_is_left_as_it_was():
    predicted = td.LogNormal(loc, scale, validate_args=True)
    as_distribution(predicted, 3).crps(Y)
    assert predicted.loc.dtype == torch.float32
    with pytest.raises(ValueError, match="support"):
        predicted.log_prob(-scale)


@pytest.mark.parametrize(
    ("predicted", "fault"),
    [
        (td.Normal(loc[:, None], scale), "a column and another a vector"),
        (td.Normal(loc[:2], 1), "has 2 rows, not 3"),
        (td.Normal(loc * np.nan, 1, validate_args=False), "`loc` of its Normal is NaN"),
        (td.Laplace(loc, -scale, validate_args=False), "`scale` of its Laplace"),
        (td.Poisson(scale), "discrete"),
        (twice(td.Poisson, scale), "discrete"),
        (td.MultivariateNormal(loc, torch.eye(3)), "multivariate"),
        (td.VonMises(loc, scale), "VonMises has no `cdf`"),
        (transformed(td.Normal(loc, scale), td.AbsTransform()), "AbsTransform has no `sign`"),
        (Logistic(loc, constant=1.0), r"off by \+1 "),
    ],
)
def test_a_fault_is_named(predicted, fault):
    with pytest.raises(ModelError, match=fault):
        as_distribution(predicted, 3)
