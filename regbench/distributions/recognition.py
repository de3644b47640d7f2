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
    """A model's distributions for so many rows. Raises `ModelError` if they cannot be scored."""
    if isinstance(predicted, _Checked):
        check_shape((len(predicted),), rows)
        return predicted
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


def _comes_from(predicted: Any, package: str) -> bool:
    return any(base.__module__.startswith(f"{package}.") for base in type(predicted).__mro__)


def _delegate(predicted: Any) -> Any:
    """The SciPy distribution that lends it both methods, as with NGBoost's; or else itself."""
    cdf_owner, logpdf_owner = (
        getattr(getattr(predicted, name, None), "__self__", None) for name in ("cdf", "logpdf")
    )
    if cdf_owner is logpdf_owner and _comes_from(cdf_owner, "scipy.stats"):
        return cdf_owner
    return predicted
