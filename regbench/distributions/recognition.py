"""Tells what kind of distribution a model gave. A library is imported only for its own objects."""

from typing import Any

from regbench.core.empirical import Quantiles, Samples
from regbench.core.errors import ModelError
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Distribution
from regbench.distributions.custom import from_methods
from regbench.distributions.histogram import Histogram
from regbench.distributions.rows import check_shape

# These checked their own parameters, and need no wrapping.
_Checked = GaussianMixture | Histogram | Quantiles | Samples


def as_distribution(predicted: Any, rows: int) -> Distribution:
    """Return a model's distributions in a form that can be scored, or raise `ModelError`."""
    if isinstance(predicted, _Checked):
        check_shape((len(predicted),), rows)
        is_ours = type(predicted).__module__.startswith("regbench.")
        return predicted if is_ours else _from_subclass(predicted, rows)
    if _comes_from(predicted, "torch.distributions"):
        from regbench.distributions.pytorch import from_torch

        return from_torch(predicted, rows)
    predicted = _delegate(predicted)
    if _comes_from(predicted, "scipy.stats"):
        from regbench.distributions.scipy_stats import from_scipy

        return from_scipy(predicted, rows)
    if hasattr(predicted, "cdf") or hasattr(predicted, "logpdf"):
        return from_methods(predicted, rows)
    raise ModelError(
        "predict_distribution must return one object for all rows, with `logpdf` and `cdf`, or a "
        "PyTorch distribution, or regbench's GaussianMixture, Histogram, Quantiles or Samples, "
        f"not {type(predicted).__name__}"
    )


def _from_subclass(predicted: _Checked, rows: int) -> Distribution:
    """Rebuild a user's subclass of one of our kinds, so that it cannot give its own scores."""
    if isinstance(predicted, Samples):
        return Samples(predicted.draws)
    if isinstance(predicted, Quantiles):
        return Quantiles(predicted.levels, predicted.values)
    plain: Histogram | GaussianMixture
    if isinstance(predicted, Histogram):
        plain = Histogram(predicted.edges, predicted.probabilities)
    else:
        plain = GaussianMixture(predicted.weights, predicted.means, predicted.stds)
    is_the_same = all(
        getattr(type(predicted), name) is getattr(type(plain), name) for name in ("cdf", "logpdf")
    )
    return plain if is_the_same else from_methods(predicted, rows)


def _comes_from(predicted: Any, package: str) -> bool:
    return any(base.__module__.startswith(f"{package}.") for base in type(predicted).__mro__)


def _delegate(predicted: Any) -> Any:
    """Return the SciPy distribution that lends it both methods, as NGBoost's do, or itself."""
    cdf_owner, logpdf_owner = (
        getattr(getattr(predicted, name, None), "__self__", None) for name in ("cdf", "logpdf")
    )
    if cdf_owner is logpdf_owner and _comes_from(cdf_owner, "scipy.stats"):
        return cdf_owner
    return predicted
