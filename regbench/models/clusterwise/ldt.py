"""A decision tree with a least-squares fit in every leaf."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, sqrt
from typing import Literal, NamedTuple

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.models.base import Rows, RuleRegressor, estimator
from regbench.models.clusterwise.coverage import depth_cap
from regbench.models.jit import kernel
from regbench.models.scaling import Scaler, is_constant
from regbench.models.settings import Count, Fraction

_DECIMALS = 5
"""The decimals to which mean squared errors of the standardised target are compared."""
_DEPENDENT = 1e-12
"""The share of a column's sum of squares that the others must leave for it to count."""


class Condition(NamedTuple):
    """One step on the way to a leaf: whether a feature is at most a threshold."""

    feature: int
    threshold: float
    at_most: bool

    def holds(self, X: Floats, rows: Indices) -> Indices:
        """Return the `rows` that meet the condition."""
        return np.asarray(rows[(X[rows, self.feature] <= self.threshold) == self.at_most])


@estimator
class LDT(RuleRegressor):
    """Greedy axis-aligned splits, each scored by least squares on all features in both children.

    The algorithm and defaults are those of M. Cerliani's `linear-tree` 0.3.5, which we take to
    be the CG-CLR paper's LDT. Candidates are scored from running Gram matrices, not refits, and
    in float64. A leaf's line is not clipped, so it can extrapolate far.

    Parameters
    ----------
    max_depth : "auto" is the CG-CLR paper's ceil(log2(rows / (10 (features + 1)))).
    min_leaf_share : the least share of all training rows in a leaf; three rows at least.
    max_bins : a feature's thresholds are its quantiles at multiples of 1 / (max_bins - 1).
    float32_cutoff : a leaf's line ignores singular values below the largest times its rows times
        float32's epsilon, as the package's does on scikit-learn 1.6. The cutoff grows with the
        leaf, so on large data it discards real signal. The choice of splits does not use it.

    Attributes
    ----------
    conditions_ : for each rule, the conditions that its rows meet, in original units.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import LDT
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = LDT(max_depth=1).fit(X, y)
    >>> model.coef_.shape  # A row of slopes for each rule.
    (2, 10)
    """

    max_depth: Count | Literal["auto"] = "auto"
    min_leaf_share: Fraction = 0.1
    max_bins: Count = 25
    float32_cutoff: bool = False

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        scaler = Scaler.of(*train)
        table = np.column_stack(train.scaled(scaler))
        levels = np.linspace(0, 1, self.max_bins)[1:-1]
        thresholds = [np.unique(each) for each in np.quantile(train.X, levels, axis=0).T]
        bins = np.array(list(map(np.searchsorted, thresholds, train.X.T)))
        bins = bins.astype(np.min_scalar_type(self.max_bins))  # Short integers sort in linear time.
        depth = depth_cap(*train.X.shape) if self.max_depth == "auto" else self.max_depth
        least = max(3, ceil(self.min_leaf_share * len(table)))

        self.conditions_: list[tuple[Condition, ...]] = []
        lines = []
        pending: list[tuple[tuple[Condition, ...], Indices]] = [((), np.arange(len(table)))]
        while pending:
            path, rows = pending.pop()
            may_split = len(path) < depth and len(rows) >= 2 * least
            if may_split and (split := best_split(table[rows], bins[:, rows], least)):
                feature, last_bin = split
                for at_most in (False, True):
                    step = Condition(feature, float(thresholds[feature][last_bin]), at_most)
                    pending.append(((*path, step), step.holds(train.X, rows)))
            else:
                self.conditions_.append(path)
                lines.append(_minimum_norm_line(table[rows], self._cutoff(len(rows))))
        self.coef_, self.intercept_ = scaler.original_rules(np.array(lines))

    def _cutoff(self, rows: int) -> float:
        """Return the share of a leaf's largest singular value below which the others are zero."""
        if self.float32_cutoff:
            return max(rows, self.n_features_in_) * float(np.finfo(np.float32).eps)
        return sqrt(_DEPENDENT)

    def _assign(self, X: Floats) -> Indices:
        rules = np.empty(len(X), dtype=np.intp)
        for rule, path in enumerate(self.conditions_):
            rows: Indices = np.arange(len(X))
            for condition in path:
                rows = condition.holds(X, rows)
            rules[rows] = rule
        return rules


def best_split(table: Floats, bins: Indices, least: int) -> tuple[int, int] | None:
    """The feature and the last bin of the left child, if any split lowers the error.

    `table` has the features and then the target. The first of tied candidates wins.
    """
    size = len(table)
    table = np.column_stack([np.ones(size), table - table.mean(axis=0)])
    total = table.T @ table
    floors = _DEPENDENT * total.diagonal()
    best, least_error = None, round(_squared_errors(total[None], floors)[0] / size, _DECIMALS)
    for feature, codes in enumerate(bins):
        sizes, last_bins = np.unique(np.bincount(codes).cumsum(), return_index=True)
        allowed = (least <= sizes) & (sizes <= size - least)
        if not allowed.any():
            continue
        left = _running_grams(table, np.argsort(codes, kind="stable"), sizes[allowed].tolist())
        errors = _squared_errors(left, floors) + _squared_errors(total - left, floors)
        errors = np.round(errors / size, _DECIMALS)
        if errors.min() < least_error:
            best, least_error = (feature, int(last_bins[allowed][errors.argmin()])), errors.min()
    return best


def _running_grams(table: Floats, order: Indices, stops: Sequence[int]) -> Floats:
    """The Gram matrix of the rows `order[:stop]`, for each stop."""
    blocks = (table.take(order[start:stop], axis=0) for start, stop in pairwise([0, *stops]))
    return np.cumsum([block.T @ block for block in blocks], axis=0)


@kernel
def _squared_errors(grams: Floats, floors: Floats) -> Floats:
    """What least squares on the other columns leaves of the last one's sum of squares.

    Gaussian elimination, which passes over a column whose pivot is not above its floor.
    """
    errors = np.empty(len(grams))
    for g in range(len(grams)):
        gram = grams[g].copy()
        for k in range(len(gram) - 1):
            if gram[k, k] > floors[k]:
                for i in range(k + 1, len(gram)):
                    factor, pivot_row, row = gram[k, i] / gram[k, k], gram[k, i:], gram[i, i:]
                    for j in range(len(row)):
                        row[j] -= factor * pivot_row[j]
        errors[g] = max(gram[-1, -1], 0.0)
    return errors


def _minimum_norm_line(table: Floats, cutoff: float) -> Floats:
    """Return the slopes and the bias. A feature that is constant in the leaf gets no slope."""
    means = table.mean(axis=0)
    centred = (table - means) * ~is_constant(table)
    slopes = np.linalg.lstsq(centred[:, :-1], centred[:, -1], rcond=cutoff)[0]
    return np.append(slopes, means[-1] - slopes @ means[:-1])
