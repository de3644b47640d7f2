"""Scores the rows of several small test sets together.

A mean of the folds' scores misleads where each has few rows: the RMSE of one row is its absolute
error, and R² or a calibration error of a few rows is mostly noise.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.records import Scores

Pooling = Literal["mean", "root mean square", "explained variance", "histogram"]
"""How a metric of all the rows follows from what the folds have stored."""

_ROUNDING = 1e-12
"""The share of the whole below which a sum of squares is only rounding, and counts as zero."""


@dataclass(frozen=True)
class Part:
    """One fold's share of a pooled score."""

    scores: Scores
    value: float
    """The metric on this fold alone, or for R², which one row does not have, the RMSE."""


def pooled_values(pooling: Pooling, parts: Mapping[int, Part]) -> dict[int, float]:
    """Return a value for each fold, such that their mean is the score of the pooled rows.

    They are Tukey's jackknife pseudo-values, shifted to that mean. Their standard error is thus the
    jackknife's, and their differences give a paired test. Where the folds are of one size and the
    metric is a mean over rows, they are the folds' own scores. There are none if the score does not
    exist, or would not exist without one of the folds.
    """
    sums = _sums(pooling, list(parts.values()))
    total = sums.sum(axis=0, keepdims=True)
    whole = _score(pooling, total)
    without_each = _score(pooling, total - sums) if len(parts) > 1 else whole
    values = whole + (len(parts) - 1) * (without_each.mean() - without_each)
    return dict(zip(parts, values.tolist(), strict=True)) if np.isfinite(values).all() else {}


def calibration_error(counts: Floats) -> Floats:
    """Return the mean gap from a flat histogram's cdf, for histograms along the last axis."""
    bins = counts.shape[-1]
    below = counts.cumsum(axis=-1)[..., :-1] / counts.sum(axis=-1, keepdims=True)
    return np.asarray(np.abs(below - np.arange(1, bins) / bins).mean(axis=-1))


def _sums(pooling: Pooling, parts: list[Part]) -> Floats:
    """Return a row for each fold, of the sums over its test rows that the score depends on."""
    if pooling == "histogram":
        return np.array([part.scores.pit for part in parts], dtype=np.float64)
    rows = np.array([part.scores.test_rows for part in parts], dtype=np.float64)
    values = np.array([part.value for part in parts])
    columns = [rows, rows * (values if pooling == "mean" else values**2)]
    if pooling == "explained variance":
        means = np.array([part.scores.target_mean for part in parts])
        variances = np.array([part.scores.target_variance for part in parts])
        offsets = means - means[0]
        columns += [rows * offsets, rows * (variances + offsets**2)]
    return np.column_stack(columns)


def _score(pooling: Pooling, sums: Floats) -> Floats:
    """Return the score of each row of `sums`, or NaN where it does not exist."""
    if pooling == "histogram":
        return calibration_error(sums)
    rows, total = sums[:, 0], sums[:, 1]
    if pooling == "explained variance":
        offsets, squares = sums[:, 2], sums[:, 3]
        spread = squares - offsets**2 / rows
        return np.asarray(1 - total / np.where(spread > _ROUNDING * squares.max(), spread, np.nan))
    return np.asarray(total / rows if pooling == "mean" else np.sqrt(total / rows))
