"""The default anchor: least-squares gradient boosting with exact splits.

A tree is stored as a heap: node 1 is the root, and node i has the children 2i and 2i + 1. A node
that is not split has an infinite threshold, so it passes all its rows to the left.
"""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from regbench.core.arrays import Floats, Indices
from regbench.core.cell import Settings
from regbench.models.base import Regressor, Rows, estimator, integer_seed
from regbench.models.jit import kernel
from regbench.models.settings import Count, Seed

Depth = Annotated[int, Field(ge=1, le=10)]
"""A tree's depth. It is bounded because a heap has room for every node, used or not."""

_SHRINKAGE = 0.05
_STAGES_PER_CALL = 50


@estimator
class Boosting(Regressor):
    """The algorithm of scikit-learn's `GradientBoostingRegressor`, with each column sorted once.

    Parameters
    ----------
    stages : Trees to grow. Given validation rows, it keeps as many as give the least error there.
    max_depth : The depth of each tree.
    random_state : Breaks ties between equally good splits.
    """

    stages: Count = 2000
    max_depth: Depth = 3
    random_state: Seed = None

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        columns = train.X.T.copy()
        order = columns.argsort(axis=1, kind="stable").astype(np.uint32)
        rng = np.random.default_rng(integer_seed(self.random_state))
        turns = rng.permuted(np.tile(np.arange(len(order)), (self.stages, 1)), axis=1)

        self.mean_ = float(train.y.mean())
        residuals = train.y - self.mean_
        shape = (self.stages, 2**self.max_depth)
        self.features_ = np.zeros(shape, dtype=np.uint32)
        self.thresholds_ = np.full(shape, np.inf)
        self.leaves_ = np.zeros(shape)
        for turn, *tree in zip(turns, self.features_, self.thresholds_, self.leaves_, strict=True):
            _grow(columns, order.copy(), turn, residuals, *tree)

        self.stages_ = self.stages
        if validation is not None:
            errors = [((each - validation.y) ** 2).sum(axis=1) for each in self._path(validation.X)]
            self.stages_ = int(np.concatenate(errors).argmin()) + 1

    def _predict(self, X: Floats) -> Floats:
        for block in self._path(X):
            last = block[-1]
        return np.array(last)

    def refit_settings(self) -> Settings:
        return {"stages": self.stages_}

    def _path(self, X: Floats) -> Iterator[Floats]:
        """The predictions after each stage, in blocks of the shape (stages, rows)."""
        total = np.full(len(X), self.mean_)
        for start in range(0, self.stages_, _STAGES_PER_CALL):
            trees = slice(start, min(start + _STAGES_PER_CALL, self.stages_))
            block = np.empty((trees.stop - start, len(X)))
            _add_trees(
                X, self.features_[trees], self.thresholds_[trees], self.leaves_[trees], total, block
            )
            yield block


@kernel
def _grow(
    columns: Floats,
    order: Indices,
    turn: Indices,
    residuals: Floats,
    features: Indices,
    thresholds: Floats,
    leaves: Floats,
) -> None:
    """Fit one tree to the residuals, and take its predictions off them.

    A node owns the same span of every line of `order`, where its rows are sorted by that feature.
    """
    width, rows = len(leaves), len(residuals)
    starts, stops = np.zeros(2 * width, dtype=np.intp), np.full(2 * width, rows)
    left, spare = np.empty(rows, dtype=np.bool_), np.empty_like(order[0])
    for node in range(1, width):
        start, stop = starts[node], stops[node]
        mean, best = _mean(residuals, order[0, start:stop]), 0.0
        for feature in turn:
            gain, cut = _best_cut(
                columns[feature], order[feature, start:stop], residuals, mean, best
            )
            if gain > best:
                best, features[node], thresholds[node] = gain, feature, cut
        column, middle = columns[features[node]], start
        for row in order[0, start:stop]:
            left[row] = column[row] <= thresholds[node]
            middle += left[row]
        # Leaves are never scanned, so one line is enough to list their rows.
        for feature in range(len(order) if 2 * node < width else 1):
            _partition(order[feature, start:stop], left, spare)
        starts[2 * node], stops[2 * node] = start, middle
        starts[2 * node + 1], stops[2 * node + 1] = middle, stop
    for leaf in range(width):
        members = order[0, starts[width + leaf] : stops[width + leaf]]
        leaves[leaf] = _SHRINKAGE * _mean(residuals, members)
        for row in members:
            residuals[row] -= leaves[leaf]


@kernel
def _mean(residuals: Floats, rows: Indices) -> float:
    total = 0.0
    for row in rows:
        total += residuals[row]
    return total / max(len(rows), 1)


@kernel
def _best_cut(
    column: Floats, rows: Indices, residuals: Floats, mean: float, best: float
) -> tuple[float, float]:
    """The gain and threshold of the best cut of sorted rows, if it gains more than `best`.

    With l of n rows on the left, whose centred residuals sum to s, a cut lowers the mean squared
    error by s^2 / (l (n - l)).
    """
    total, lefts, rights, cut = 0.0, 0.0, float(len(rows)), np.inf
    for rank in range(len(rows) - 1):
        total += residuals[rows[rank]] - mean
        lefts, rights = lefts + 1, rights - 1
        if total * total > best * (lefts * rights):
            below, above = column[rows[rank]], column[rows[rank + 1]]
            if below < above:
                best, cut = total * total / (lefts * rights), (below + above) / 2
                cut = cut if cut < above else below
    return best, cut


@kernel
def _partition(rows: Indices, left: NDArray[np.bool_], spare: Indices) -> None:
    """Move the left rows to the front, keeping each side's order, with no branch to mispredict."""
    lefts = rights = np.uint32(0)
    for row in rows:
        rows[lefts] = spare[rights] = row
        lefts += np.uint32(left[row])
        rights += np.uint32(not left[row])
    for rank in range(rights):
        rows[lefts + np.uint32(rank)] = spare[rank]


@kernel
def _add_trees(
    X: Floats, features: Indices, thresholds: Floats, leaves: Floats, total: Floats, path: Floats
) -> None:
    """Add each tree's predictions to `total`, and note every step in `path`."""
    width = leaves.shape[1]
    for tree in range(len(leaves)):
        for row in range(len(X)):
            node = 1
            while node < width:
                node = 2 * node + (X[row, features[tree, node]] > thresholds[tree, node])
            total[row] += leaves[tree, node - width]
            path[tree, row] = total[row]
