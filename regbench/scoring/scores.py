"""A prediction's scores on one fold."""

from dataclasses import replace
from typing import cast

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.empirical import Samples
from regbench.core.errors import ModelError
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Prediction
from regbench.core.records import PIT_BINS, Scores
from regbench.distributions import infinite_crps_reason
from regbench.scoring.forecast import Forecast, PointForecast
from regbench.scoring.metrics import METRICS
from regbench.scoring.revisions import OF_SAMPLES, OF_TIES


def rmse(prediction: Prediction, y: Floats) -> float:
    return float(np.sqrt(np.mean((prediction.point - y) ** 2)))


def validation_loss(prediction: Prediction, y: Floats) -> float:
    """Return the loss that chooses settings: NLL, else CRPS, or RMSE for a point forecast."""
    if prediction.distribution is None:
        return rmse(prediction, y)
    density = prediction.distribution.logpdf(y)
    return float(prediction.distribution.crps(y).mean() if density is None else -density.mean())


def with_spread(prediction: Prediction, spread: float) -> Prediction:
    """Turn a point forecast into a Normal. A prediction that has a distribution keeps it."""
    if prediction.distribution is not None:
        return prediction
    normal = GaussianMixture.normal(prediction.point, spread)
    return replace(prediction, distribution=normal, from_residuals=True)


def forecast_of(prediction: Prediction, y: Floats, target_std: float) -> Forecast:
    """Set a prediction against its targets. `target_std` is the unit of the z-scored NLL."""
    if prediction.distribution is None:
        raise ModelError("a point forecast needs a spread before it can be scored")
    return Forecast(y, prediction.point, prediction.distribution, target_std)


def score(prediction: Prediction, y: Floats, target_std: float) -> Scores:
    return summarise(forecast_of(prediction, y, target_std), prediction.from_residuals)


def summarise(forecast: PointForecast, from_residuals: bool) -> Scores:
    """Compute every metric that the forecast has."""
    if isinstance(forecast, Forecast):
        scores = _of_distribution(forecast, from_residuals)
    else:
        scores = _of_points(forecast)
    y = forecast.y
    return replace(scores, rows=len(y), target_mean=float(y.mean()), target_variance=float(y.var()))


def _of_points(forecast: PointForecast) -> Scores:
    values = {
        # A metric that is not of the distribution reads only the targets and the points.
        name: None if each.of_distribution else each.compute(cast(Forecast, forecast))
        for name, each in METRICS.items()
        if each.compute
    }
    return Scores.of(values, (0,) * PIT_BINS, from_residuals=False)


def _of_distribution(forecast: Forecast, from_residuals: bool) -> Scores:
    """Compute every metric. A distribution's may be infinite, but a point's may not."""
    values = {name: each.compute(forecast) for name, each in METRICS.items() if each.compute}
    for name, value in values.items():
        may_be_infinite = METRICS[name].of_distribution and not from_residuals
        if name == "crps" and value == np.inf:
            may_be_infinite = bool(infinite_crps_reason(forecast.distribution, forecast.crps))
        if value is not None and not (np.isfinite(value) or (may_be_infinite and value > 0)):
            raise ModelError("its predictions are so far off that a score overflows")
    counts, _ = np.histogram(forecast.pit, bins=PIT_BINS, range=(0, 1))
    draws = forecast.distribution.count if isinstance(forecast.distribution, Samples) else None
    return replace(
        Scores.of(values, tuple(counts.tolist()), from_residuals),
        draws=draws,
        revisions=(OF_SAMPLES if draws else {}) | (OF_TIES if forecast.ties.any() else {}),
    )
