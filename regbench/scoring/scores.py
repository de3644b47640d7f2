"""A prediction's scores on one fold."""

from dataclasses import replace

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Prediction
from regbench.core.records import PIT_BINS, Scores
from regbench.distributions import infinite_crps_reason
from regbench.scoring.forecast import Forecast
from regbench.scoring.metrics import METRICS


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


def forecast_of(prediction: Prediction, y: Floats, target_std: float) -> Forecast:
    """`target_std` is the unit of the z-scored NLL."""
    if prediction.distribution is None:
        raise ModelError("a point forecast needs a spread before it can be scored")
    return Forecast(y, prediction.point, prediction.distribution, target_std)


def score(prediction: Prediction, y: Floats, target_std: float) -> Scores:
    return summarise(forecast_of(prediction, y, target_std), prediction.from_residuals)


def summarise(forecast: Forecast, from_residuals: bool) -> Scores:
    """A distribution's score may be infinite, by its tails or its support. A point's may not."""
    values = {name: each.compute(forecast) for name, each in METRICS.items() if each.compute}
    for name, value in values.items():
        may_be_infinite = METRICS[name].of_distribution and not from_residuals
        if name == "crps" and value == np.inf:
            may_be_infinite = bool(infinite_crps_reason(forecast.distribution, forecast.crps))
        if value is not None and not (np.isfinite(value) or (may_be_infinite and value > 0)):
            raise ModelError("its predictions are so far off that a score overflows")
    counts, _ = np.histogram(forecast.pit, bins=PIT_BINS, range=(0, 1))
    return Scores.of(values, tuple(counts.tolist()), from_residuals)
