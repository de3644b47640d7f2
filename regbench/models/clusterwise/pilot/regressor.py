"""The PILOT estimator: growing the tree, and following it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.models.base import Rows, RuleRegressor, estimator
from regbench.models.clusterwise.coverage import depth_cap
from regbench.models.clusterwise.pilot.search import CON, LIN, Line, best_model, partition
from regbench.models.scaling import Scaler
from regbench.models.settings import Count

_REACH = 3
"""How many half-ranges from the training targets' midrange a prediction may lie."""


@dataclass(frozen=True)
class Node:
    """A model in one standardised feature: a line for each child."""

    feature: int
    lines: tuple[Line, ...]
    threshold: float
    """The value up to which rows go to the first child. It is infinite if there is no other."""
    low: float
    high: float
    """The feature's range among the node's training rows. The model is flat outside it."""

    def value(self, x: Floats) -> Floats:
        x = x.clip(self.low, self.high)
        (a, b), (c, d) = self.lines[0], self.lines[-1]
        return np.where(x <= self.threshold, a * x + b, c * x + d)


@dataclass(frozen=True)
class _Path:
    """A branch that is still to be grown."""

    orders: Indices
    """The branch's rows, sorted by each feature in turn."""
    rule: Floats
    """The sum of the lines so far."""
    nodes: int = 0
    splits: int = 0
    closed: bool = False

    def through(self, node: Node, line: Line, orders: Indices, closed: bool) -> "_Path":
        rule = self.rule.copy()
        rule[[node.feature, -1]] += line
        return _Path(orders, rule, self.nodes + 1, self.splits + len(node.lines) - 1, closed)


@estimator
class PILOT(RuleRegressor):
    """A linear model tree, grown by fitting one-feature models to the residuals and never pruned.

    Raymaekers, Rousseeuw, Verdonck and Yao, "Fast linear model trees by PILOT", Machine Learning,
    2024, as in their Python version. BIC chooses at each node among a constant, a line, a step,
    a broken line and two free lines. Ties go to the first feature, not a random one, and every
    feature is taken as a number.

    A rule is the sum of the lines on the path to a leaf. `predict` differs from it where one of
    PILOT's two truncations bites: each node holds its feature to the range that it saw, and the
    running prediction is held to three half-ranges about the training targets' midrange.

    Parameters
    ----------
    max_depth : splits on a path. "auto" is the CG-CLR paper's
        ceil(log2(rows / (10 (features + 1)))).
    max_model_depth : nodes on a path, those that do not split included.
    min_samples_split : a node needs more rows than this to be fitted.
    min_samples_leaf : the fewest rows on either side of a split.

    Attributes
    ----------
    nodes_ : the tree in preorder, with None for a leaf.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import PILOT
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = PILOT(max_depth=2).fit(X, y)
    >>> model.assign(X[:3]).shape  # The rule that predicts each row.
    (3,)
    """

    max_depth: Count | Literal["auto"] = "auto"
    max_model_depth: Count = 100
    min_samples_split: Count = 10
    min_samples_leaf: Count = 5

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        self.scaler_ = Scaler.of(*train)
        X, y = train.scaled(self.scaler_)
        self.bounds_ = (y.max() + y.min() + _REACH * np.ptp(y) * np.array([-1, 1])) / 2
        depth = depth_cap(*X.shape) if self.max_depth == "auto" else self.max_depth
        columns = np.ascontiguousarray(X.T)
        fitted, residuals = np.zeros_like(y), y.copy()
        goes_left = np.empty(len(y), dtype=np.bool_)

        self.nodes_: list[Node | None] = []
        rules = []
        pending = [_Path(np.argsort(columns).astype(np.uint32), np.zeros(len(columns) + 1))]
        while pending:
            path = pending.pop()
            node, kind, cut = self._choose(columns, residuals, path, depth)
            self.nodes_.append(node)
            if node is None:
                rules.append(path.rule)
                continue
            rows = path.orders[node.feature].astype(np.intp)
            x = columns[node.feature, rows]
            fitted[rows] = running = (fitted[rows] + node.value(x)).clip(*self.bounds_)
            residuals[rows], goes_left[rows] = y[rows] - running, x <= node.threshold
            children = partition(path.orders, goes_left, cut) if kind > LIN else (path.orders,)
            for line, orders in zip(node.lines[::-1], children[::-1], strict=True):
                pending.append(path.through(node, line, orders, closed=kind == CON))
        self.coef_, self.intercept_ = self.scaler_.original_rules(np.array(rules))

    def _choose(
        self, columns: Floats, residuals: Floats, path: _Path, depth: int
    ) -> tuple[Node | None, int, int]:
        """The path's next node, if it has one; its kind; and the rows of its first child."""
        too_few = path.orders.shape[1] <= self.min_samples_split
        if path.closed or too_few or path.nodes >= self.max_model_depth:
            return None, CON, 0
        kind, feature, cut, left, right = best_model(
            columns, residuals, path.orders, self.min_samples_leaf
        )
        low, threshold, high = columns[feature, path.orders[feature, [0, cut - 1, -1]]].tolist()
        if kind in (CON, LIN):
            return Node(feature, (left,), np.inf, low, high), kind, cut
        node = Node(feature, (left, right), threshold, low, high)
        return node if path.splits < depth else None, kind, cut

    def _predict(self, X: Floats) -> Floats:
        return self.scaler_.original(self._follow(X)[0])

    def _assign(self, X: Floats) -> Indices:
        return self._follow(X)[1]

    def _follow(self, X: Floats) -> tuple[Floats, Indices]:
        """Each row's standardised prediction and its leaf."""
        columns = np.ascontiguousarray(self.scaler_.features(X).T)
        fitted, leaves, leaf = np.zeros(len(X)), np.empty(len(X), dtype=np.intp), 0
        pending: list[Indices] = [np.arange(len(X))]
        for node in self.nodes_:
            rows = pending.pop()
            if node is None:
                leaves[rows], leaf = leaf, leaf + 1
                continue
            x = columns[node.feature, rows]
            fitted[rows] = (fitted[rows] + node.value(x)).clip(*self.bounds_)
            if len(node.lines) == 2:
                pending.append(rows[x > node.threshold])
            pending.append(rows[x <= node.threshold])
        return fitted, leaves
