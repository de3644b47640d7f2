"""A distributional tree: it splits where the scores of a fitted Normal depend on a feature."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.models.jit import kernel

_NO_VARIANCE = 1e-20  # Of the standardised target.
_SINGULAR = 1e-9  # Of the scores' covariance, as it is where the target has two values.


@dataclass(frozen=True, eq=False)
class DistributionalTree:
    """A tree, as arrays with an entry for each node. The root is node 0."""

    child: Indices
    """The left child, with the right one after it; 0 in a leaf."""
    feature: Indices
    threshold: Floats
    mean: Floats
    variance: Floats

    def leaves(self, X: Floats) -> Indices:
        return _descend(X, self.child, self.feature, self.threshold)


def grow(
    columns: Floats, y: Floats, tried: int, min_split: int, min_leaf: int, rng: np.random.Generator
) -> DistributionalTree:
    """Grow a tree on features given one to a row, trying `tried` of them at each node."""
    most = 2 * (len(y) // min_leaf) + 1
    child, feature = np.zeros((2, most), np.int32)
    threshold, mean, variance = np.zeros((3, most))
    nodes: tuple[Any, ...] = child, feature, threshold, mean, variance
    draws = rng.random((most, tried))
    size = _grow(columns, y, draws, min_split, min_leaf, *nodes)
    return DistributionalTree(*(each[:size].copy() for each in nodes))


@kernel
def _grow(
    columns: Floats,
    y: Floats,
    draws: Floats,
    min_split: int,
    min_leaf: int,
    child: Indices,
    feature: Indices,
    threshold: Floats,
    mean: Floats,
    variance: Floats,
) -> int:
    """Fill in the nodes, breadth first, and count them."""
    rows, features = np.arange(len(y)), np.arange(len(columns))
    start, stop = np.zeros(len(child), np.intp), np.full(len(child), len(y))
    node, size = 0, 1
    while node < size:
        own = rows[start[node] : stop[node]]
        targets = y[own]
        mean[node], variance[node] = targets.mean(), targets.var()
        if len(own) >= max(min_split, 2 * min_leaf) and variance[node] > _NO_VARIANCE:
            scores = _whitened_scores(targets, mean[node], variance[node])
            candidates = _draw(features, draws[node])
            j, left, cut = _split(columns, own, candidates, scores, min_leaf)
            if left:
                child[node], feature[node], threshold[node] = size, j, cut
                start[size], stop[size + 1] = start[node], stop[node]
                stop[size] = start[size + 1] = start[node] + left
                size += 2
        node += 1
    return size


@kernel
def _draw(features: Indices, uniforms: Floats) -> Indices:
    """A sample without replacement: the first steps of a Fisher-Yates shuffle."""
    for i in range(len(uniforms)):
        other = i + int(uniforms[i] * (len(features) - i))
        features[i], features[other] = features[other], features[i]
    return features[: len(uniforms)]


@kernel
def _whitened_scores(y: Floats, mean: float, variance: float) -> Floats:
    """The scores (r, r**2 - 1), made orthonormal so that T' V+ T is a sum of squares."""
    scores = np.empty((len(y), 2))
    skewness = kurtosis = 0.0
    for i in range(len(y)):
        r = scores[i, 0] = (y[i] - mean) / sqrt(variance)
        skewness += r * r * r / len(y)
        kurtosis += r * r * r * r / len(y)
    unexplained = kurtosis - 1 - skewness * skewness
    scale = 1 / sqrt(unexplained) if unexplained > _SINGULAR * kurtosis else 0.0
    for i in range(len(y)):
        r = scores[i, 0]
        scores[i, 1] = (r * r - 1 - skewness * r) * scale
    return scores


@kernel
def _split(
    columns: Floats, rows: Indices, candidates: Indices, scores: Floats, min_leaf: int
) -> tuple[int, int, float]:
    """Cut the most associated feature that can be cut, and sort `rows` by it.

    Gives the feature, the number of rows on the left (0 if there is no cut) and the threshold.
    """
    association = np.empty(len(candidates))
    for k in range(len(candidates)):
        association[k] = _association(columns[candidates[k]][rows], scores)
    for _ in range(len(candidates)):
        k = int(association.argmax())
        association[k] = -1.0
        x = columns[candidates[k]][rows]
        order = np.argsort(x)
        left = _best_cut(x, order, scores, min_leaf)
        if left:
            before = rows.copy()
            for i in range(len(rows)):
                rows[i] = before[order[i]]
            return candidates[k], left, x[order[left - 1]]
    return 0, 0, 0.0


@kernel
def _association(x: Floats, scores: Floats) -> float:
    """The score test's statistic for the feature itself, up to the factor (n - 1) / n."""
    centre = x.mean()
    location = scale = squares = 0.0
    for i in range(len(x)):
        location += (x[i] - centre) * scores[i, 0]
        scale += (x[i] - centre) * scores[i, 1]
        squares += (x[i] - centre) * (x[i] - centre)
    return (location * location + scale * scale) / squares if squares > 0 else 0.0


@kernel
def _best_cut(x: Floats, order: Indices, scores: Floats, min_leaf: int) -> int:
    """How many rows lie at or below the cut whose indicator has the largest statistic."""
    best, largest = 0, -1.0
    location = scale = 0.0
    for left in range(1, len(x) - min_leaf + 1):
        location += scores[order[left - 1], 0]
        scale += scores[order[left - 1], 1]
        statistic = (location * location + scale * scale) / (left * (len(x) - left))
        if statistic > largest and left >= min_leaf and x[order[left - 1]] < x[order[left]]:
            best, largest = left, statistic
    return best


@kernel
def _descend(X: Floats, child: Indices, feature: Indices, threshold: Floats) -> Indices:
    leaves = np.empty(len(X), np.intp)
    for i in range(len(X)):
        node = 0
        while child[node]:
            node = child[node] + (X[i, feature[node]] > threshold[node])
        leaves[i] = node
    return leaves
