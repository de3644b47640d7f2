"""A shallow least-squares tree for boosting, on columns that are sorted once for all stages.

It is scikit-learn's tree, which spends nearly all its time sorting each node's rows afresh.
Nodes are numbered as in a heap: the root is 1, and node k has the children 2k and 2k + 1.
"""

from dataclasses import dataclass

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.models.jit import kernel

# scikit-learn's limits.
_SAME_VALUE = np.float32(1e-7)
_NO_VARIANCE = float(np.finfo(np.float64).eps)


@dataclass(frozen=True, eq=False)
class SortedColumns:
    """Sorted features: `values[j]` is feature j in ascending order, and `rows[j]` their rows."""

    X: Floats
    rows: Indices
    values: Floats

    @classmethod
    def of(cls, X: Floats) -> "SortedColumns":
        columns = np.ascontiguousarray(X.T)
        rows = np.argsort(columns, axis=1, kind="stable").astype(np.uint32)
        return cls(X, rows, np.take_along_axis(columns, rows, axis=1))


@dataclass(frozen=True, eq=False)
class ShallowTree:
    """A full tree. A node that does not split has an infinite threshold."""

    feature: Indices
    threshold: Floats
    value: Floats

    def predict(self, X: Floats) -> Floats:
        return _descend(X, self.feature, self.threshold, self.value)


def grow(
    columns: SortedColumns, y: Floats, depth: int, preference: Indices
) -> tuple[ShallowTree, Floats]:
    """A tree and its fit to `y`. Among equal gains, the feature first in `preference` wins."""
    feature, threshold, value, fitted = _grow(
        columns.X, columns.rows, columns.values, y, depth, preference
    )
    return ShallowTree(feature, threshold, value), fitted


@kernel
def _grow(
    X: Floats, rows: Indices, values: Floats, y: Floats, depth: int, preference: Indices
) -> tuple[Indices, Floats, Floats, Floats]:
    feature = np.zeros(1 << depth, np.intp)
    threshold = np.full(1 << depth, np.inf)
    count, mean, squares = np.zeros(2 << depth), np.zeros(2 << depth), np.zeros(2 << depth)
    node = np.ones(len(y), np.uint32)
    residual = np.empty(len(y))
    for level in range(depth):
        _centre(y, node, count, mean, squares, residual)
        gain = np.full(2 << level, -1.0)
        for k in range(1 << level, 2 << level):
            if squares[k] <= _NO_VARIANCE * count[k]:
                gain[k] = np.inf  # No cut beats this, so the node stays whole.
        for j in preference:
            _improve_cuts(j, rows[j], values[j], residual, node, count, gain, feature, threshold)
        for i in range(len(y)):
            k = node[i]
            node[i] = 2 * k + (X[i, feature[k]] > threshold[k])
    _centre(y, node, count, mean, squares, residual)
    return feature, threshold, mean, mean[node]


@kernel
def _centre(
    y: Floats, node: Indices, count: Floats, mean: Floats, squares: Floats, residual: Floats
) -> None:
    """Fill in the moments of the nodes that the rows are in, and each row's residual."""
    total = np.zeros(len(count))
    for i in range(len(y)):
        count[node[i]] += 1
        total[node[i]] += y[i]
    for k in range(len(count)):
        mean[k] = total[k] / max(count[k], 1.0)
    for i in range(len(y)):
        residual[i] = y[i] - mean[node[i]]
        squares[node[i]] += residual[i] ** 2


@kernel
def _improve_cuts(
    j: int,
    rows: Indices,
    values: Floats,
    residual: Floats,
    node: Indices,
    count: Floats,
    gain: Floats,
    feature: Indices,
    threshold: Floats,
) -> None:
    """One pass up feature j, which offers its cuts to all the nodes of a level."""
    left, total = np.zeros(len(gain)), np.zeros(len(gain))
    previous = np.full(len(gain), np.inf, np.float32)
    for position in range(len(rows)):
        i, x = rows[position], values[position]
        k = node[i]
        # The gain is count * total**2 / sizes. Comparing products spares a division per row.
        sizes = left[k] * (count[k] - left[k])
        spread = count[k] * total[k] ** 2
        if (spread > gain[k] * sizes) & (x > previous[k] + _SAME_VALUE):
            gain[k] = spread / sizes
            feature[k], threshold[k] = j, previous[k] / 2.0 + x / 2.0
        left[k] += 1
        total[k] += residual[i]
        previous[k] = x


@kernel
def _descend(X: Floats, feature: Indices, threshold: Floats, value: Floats) -> Floats:
    prediction = np.empty(len(X))
    for i in range(len(X)):
        k = 1
        while k < len(feature):
            k = 2 * k + (X[i, feature[k]] > threshold[k])
        prediction[i] = value[k]
    return prediction
