"""Every metric, each one entry of `METRICS`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from math import inf
from statistics import fmean
from typing import Literal, get_args

import numpy as np

from regbench.core.errors import unknown
from regbench.core.records import LEVELS, FoldResult, Scores
from regbench.scoring.forecast import Forecast
from regbench.scoring.pooling import Pooling, calibration_error
from regbench.scoring.revisions import is_outdated

Absence = Literal[
    "no density", "points only", "not reached", "undefined", "infinite", "not timed", "not stored"
]
ABSENCES: tuple[Absence, ...] = get_args(Absence)


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    caption: str
    """The metric and its unit, as a caption words them."""
    compute: Callable[[Forecast], float | None] | None = None
    """The function that computes the metric when a fold is scored. Its value is stored."""
    derive: Callable[[FoldResult, Scores], float] | None = None
    """A function of what is stored, used in place of `compute` so that older results have it."""
    best: Literal["lower", "higher"] | float = "lower"
    """Which values are better. A number is a target, such as an interval's level."""
    tolerance: float = 0.03
    """The least change that counts."""
    near: float = 0.1
    """The most that a rerun may miss a figure by and still reproduce it, however wide its ±."""
    relative: bool = True
    """Whether `tolerance` and `near` are shares of the value, and not in the metric's unit."""
    of_distribution: bool = True
    of_the_machine: bool = False
    """Whether it depends on the processor as much as on the model."""
    absence: Absence = "undefined"
    """What it means if `compute` gives None."""
    same_as: str | None = None
    """The metric that differs from this one only in its unit."""
    pooling: Pooling | None = "mean"
    """How small test sets are scored together. None if it is no score of their rows."""

    @property
    def quantity(self) -> str:
        return self.same_as or self.name

    @property
    def direction(self) -> str:
        """The sentence of a caption that says which values are better."""
        if isinstance(self.best, str):
            return f"{self.best.capitalize()} is better."
        return f"Closer to {self.best:g} is better."

    def loss(self, value: float) -> float:
        """Convert a value so that lower is better, whatever the metric's own direction."""
        if self.best == "lower":
            return value
        return -value if self.best == "higher" else abs(value - self.best)

    def losses(self, values: Mapping[int, float]) -> dict[int, float]:
        """Return a loss for each fold, such that their mean is the `loss` of the values' mean."""
        if isinstance(self.best, str):
            return {fold: self.loss(value) for fold, value in values.items()}
        side = 1 if fmean(values.values()) >= self.best else -1
        return {fold: side * (value - self.best) for fold, value in values.items()}

    def scale(self, value: float) -> float:
        """What a tolerance is a share of."""
        return abs(value) if self.relative else 1.0

    def floor(self, expected: float, tolerance: float | None = None) -> float:
        return (self.tolerance if tolerance is None else tolerance) * self.scale(expected)

    def read(self, result: FoldResult, output: str) -> float | Absence:
        """Return a fold's finite value under today's definition, or why it has none."""
        scores = result.scores[output]
        if self.of_the_machine and result.imported:
            return "not timed"
        if self.of_distribution and scores.of_points:
            return "points only"
        if not self.derive and self.name not in scores.by_name:
            return "not stored"
        value = self.derive(result, scores) if self.derive else scores.by_name[self.name]
        if value is None:
            return self.absence
        if is_outdated(scores, self.name):
            return "not stored"
        return "infinite" if value == inf else value


def _rmse(forecast: Forecast) -> float:
    return float(np.sqrt(np.mean((forecast.point - forecast.y) ** 2)))


def _r2(forecast: Forecast) -> float | None:
    """Return R² against the test rows' own mean, as scikit-learn does."""
    return float(1 - _rmse(forecast) ** 2 / forecast.y.var()) if np.ptp(forecast.y) else None


def _nll(forecast: Forecast) -> float | None:
    return None if forecast.nll is None else float(forecast.nll.mean())


def _nll_z(forecast: Forecast) -> float | None:
    nll = _nll(forecast)
    return None if nll is None else nll - float(np.log(forecast.unit))


def _coverage(level: int, forecast: Forecast) -> float | None:
    if level not in forecast.intervals:
        return None
    return _short(np.mean(forecast.covered(level)))


def _width(level: int, forecast: Forecast) -> float | None:
    if level not in forecast.intervals:
        return None
    low, high = forecast.intervals[level]
    return _short(np.mean(high - low))


def _interval_score(level: int, forecast: Forecast) -> float | None:
    """Return Gneiting and Raftery's (2007) score: the width, plus a penalty for each miss."""
    if level not in forecast.intervals:
        return None
    low, high = forecast.intervals[level]
    outside = np.abs(forecast.y - forecast.y.clip(low, high))
    return float(np.mean(high - low + outside * 2 / (1 - level / 100)))


def _calibration_error(result: FoldResult, scores: Scores) -> float:
    return float(calibration_error(np.array(scores.pit, dtype=np.float64)))


def _short(value: np.floating) -> float:
    """Round to six digits, which are ample for a diagnostic and keep result files small."""
    return float(f"{value:.6g}")


def _of_intervals() -> Iterator[Metric]:
    for level in LEVELS:
        interval = f"the central {level}% interval"
        yield Metric(
            f"coverage_{level}",
            f"{level}% coverage",
            f"coverage of {interval}",
            partial(_coverage, level),
            best=level / 100,
            tolerance=0.02,
            near=0.05,
            relative=False,
            absence="not reached",
        )
        yield Metric(
            f"width_{level}",
            f"{level}% width",
            f"width of {interval}, in the target's original units",
            partial(_width, level),
            absence="not reached",
        )
        yield Metric(
            f"interval_score_{level}",
            f"{level}% interval score",
            f"interval score of {interval}, in the target's original units",
            partial(_interval_score, level),
            absence="not reached",
        )


_ENTRIES = (
    Metric(
        "rmse",
        "RMSE",
        "RMSE in the target's original units",
        _rmse,
        of_distribution=False,
        pooling="root mean square",
    ),
    # NLL is a logarithm, so its differences are ratios already.
    Metric(
        "nll",
        "NLL (original units)",
        "NLL in nats, for the target in its original units",
        _nll,
        tolerance=0.05,
        near=0.25,
        relative=False,
        absence="no density",
    ),
    Metric(
        "nll_z",
        "NLL (z units)",
        "NLL in nats, for the standardised target (z units)",
        _nll_z,
        tolerance=0.05,
        near=0.25,
        relative=False,
        absence="no density",
        same_as="nll",
    ),
    Metric(
        "crps",
        "CRPS",
        "CRPS in the target's original units",
        lambda forecast: float(forecast.crps.mean()),
    ),
    Metric(
        "mae",
        "MAE",
        "MAE in the target's original units",
        lambda forecast: float(np.abs(forecast.point - forecast.y).mean()),
        of_distribution=False,
    ),
    Metric(
        "r2",
        "R²",
        "R²",
        _r2,
        best="higher",
        tolerance=0.01,
        near=0.05,
        relative=False,
        of_distribution=False,
        pooling="explained variance",
    ),
    *_of_intervals(),
    Metric(
        "calibration_error",
        "Calibration error",
        "calibration error: the mean gap between a quantile's level and the share of targets "
        "below it",
        derive=_calibration_error,
        tolerance=0.01,
        near=0.03,
        relative=False,
        pooling="histogram",
    ),
    Metric(
        "cpu_seconds",
        "CPU seconds",
        "cost: the CPU seconds that fitting a fold took, tuning included",
        derive=lambda result, _: result.cpu_seconds,
        tolerance=0.25,
        near=0.5,
        of_the_machine=True,
        of_distribution=False,
        pooling=None,
    ),
)

METRICS = {metric.name: metric for metric in _ENTRIES}

HEADLINE = ("rmse", "nll", "crps")
"""What `run` prints, and what the gate and the report read unless they are told otherwise."""


def find_metric(name: str) -> Metric:
    if name not in METRICS:
        raise unknown("metric", name, METRICS)
    return METRICS[name]
