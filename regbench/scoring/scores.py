"""A prediction's scores on one fold."""

from dataclasses import replace

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Prediction
from regbench.core.results import LEVELS, PIT_BINS, Scores


def rmse(prediction: Prediction, y: Floats) -> float:
    return float(np.sqrt(np.mean((prediction.point - y) ** 2)))


def validation_loss(prediction: Prediction, y: Floats) -> float:
    """What settings are chosen by: NLL, else CRPS, and RMSE where there is no distribution."""
    if prediction.distribution is None:
        return rmse(prediction, y)
    density = prediction.distribution.logpdf(y)
    return float(prediction.distribution.crps(y).mean() if density is None else -density.mean())


def with_spread(prediction: Prediction, spread: float) -> Prediction:
    """A point forecast as a Normal. A prediction that has a distribution keeps it."""
    if prediction.distribution is not None:
        return prediction
    normal = GaussianMixture.normal(prediction.point, spread)
    return replace(prediction, distribution=normal, from_residuals=True)


def score(prediction: Prediction, y: Floats, target_std: float) -> Scores:
    """`target_std` is the unit of the z-scored NLL."""
    distribution = prediction.distribution
    if distribution is None:
        raise ModelError("a point forecast needs a spread before it can be scored")
    density = distribution.logpdf(y)
    nll = None if density is None else float(-density.mean())
    error, crps = rmse(prediction, y), float(distribution.crps(y).mean())
    if not np.isfinite([error, crps, nll or 0]).all():
        raise ModelError("its predictions are so far off that a score overflows")
    bounds = [
        (distribution.quantile(0.5 - level / 200), distribution.quantile(0.5 + level / 200))
        for level in LEVELS
    ]
    counts, _ = np.histogram(distribution.cdf(y).clip(0, 1), bins=PIT_BINS, range=(0, 1))
    return Scores(
        rmse=error,
        nll=nll,
        nll_z=None if nll is None else nll - float(np.log(target_std)),
        crps=crps,
        coverage=tuple(_short(np.mean((low <= y) & (y <= high))) for low, high in bounds),
        width=tuple(_short(np.mean(high - low)) for low, high in bounds),
        pit=tuple(counts.tolist()),
        from_residuals=prediction.from_residuals,
    )


def _short(value: np.floating) -> float:
    """Six digits are ample for a diagnostic, and keep result files small."""
    return float(f"{value:.6g}")
