"""The three-rule surface of the CG-CLR paper (Bu, Kim and Lee 2026, Section 4.1)."""

from dataclasses import dataclass

import numpy as np

from regbench.core.arrays import Floats, Indices

RULES = np.array([[1.0, 1.0, -10.0], [-1.0, -1.0, -3.0], [1.0, 2.0, 2.0]])
"""One rule to a row: the slopes of x1 and x2, then the intercept."""

_NORTH, _WEST, _SOUTH, _EAST = _WEDGES = range(4)
_RULE_OF_WEDGE = np.array([0, 1, 0, 2])
_ROWS_PER_WEDGE = 50
_NOISE = 0.1


@dataclass(frozen=True, eq=False)
class Sample:
    X: Floats
    y: Floats
    rule: Indices
    """The row of `RULES` that made each point."""


def sample(seed: int = 0) -> Sample:
    """Draw 200 noisy points, 50 in each wedge. Seed 0 gives those of the authors' notebook."""
    generator = np.random.RandomState(seed)
    points = [_point_in(wedge, generator) for wedge in _WEDGES for _ in range(_ROWS_PER_WEDGE)]
    X = np.concatenate(points)
    return Sample(X, surface(X) + generator.normal(0, _NOISE, len(X)), true_rule(X))


def true_rule(X: Floats) -> Indices:
    """The row of `RULES` that holds at each point."""
    return _RULE_OF_WEDGE[_wedge(X)]


def surface(X: Floats) -> Floats:
    """The response without noise."""
    rules = RULES[true_rule(X)]
    return np.asarray((rules[:, :2] * X).sum(axis=1) + rules[:, 2])


def _wedge(X: Floats) -> Indices:
    x1, x2 = X.T
    return np.select([x2 > abs(x1), x2 < -abs(x1), x1 < 0], [_NORTH, _SOUTH, _WEST], _EAST)


def _point_in(wedge: int, generator: np.random.RandomState) -> Floats:
    while True:
        point = generator.uniform([-1, -2], [1, 2], size=(1, 2))
        if _wedge(point)[0] == wedge:
            return point
