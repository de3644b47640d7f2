"""Fitting several lines to one set of rows, and alternating between lines and their rows.

A design is the standardised features followed by a column of ones (`with_bias`), and `lines`
has one row of slopes and bias per line.
"""

from collections.abc import Iterable

import numpy as np

from regbench.core.arrays import Floats, Indices

RIDGE = 1e-6
"""A penalty that settles a line with fewer rows than coefficients, but bends no other."""

_BLOCK = 2**16
"""The number of residuals that are held at a time."""


def least_squares(problems: Iterable[tuple[Floats, Floats]], ridge: float = RIDGE) -> Floats:
    """Return the line with the least squared error + ridge |line|^2 for each problem."""
    grams, moments = zip(*((design.T @ design, y @ design) for design, y in problems), strict=True)
    stabilised = np.array(grams) + ridge * np.eye(len(moments[0]))
    return np.linalg.solve(stabilised, np.array(moments)[..., None])[..., 0]


def fit_lines(
    design: Floats, y: Floats, labels: Indices, previous: Floats, ridge: float = RIDGE
) -> Floats:
    """Fit a line to each label's rows. A label without rows keeps its `previous` line."""
    order = np.argsort(labels, kind="stable")
    present, starts = np.unique(labels[order], return_index=True)
    groups = np.split(order, starts[1:])
    lines = previous.astype(np.float64)
    lines[present] = least_squares(((design[rows], y[rows]) for rows in groups), ridge)
    return lines


def closest_line(design: Floats, y: Floats, lines: Floats) -> Indices:
    """Return the line with the smallest residual for each row."""
    rows, planes = np.column_stack([design, y]), np.vstack([lines.T, -np.ones(len(lines))])
    height = max(64, _BLOCK // len(lines))
    blocks = (rows[start : start + height] @ planes for start in range(0, len(y), height))
    return np.concatenate([np.abs(block, out=block).argmin(axis=1) for block in blocks])


def random_labels(rows: int, k: int, rng: np.random.Generator) -> Indices:
    """A random partition into `k` groups of equal size."""
    return rng.permutation(rows) % k


def hard_em(
    design: Floats, y: Floats, labels: Indices, k: int, rounds: int, ridge: float = RIDGE
) -> tuple[Floats, Indices]:
    """Refit `k` lines and move each row to its closest, from `labels` until no row moves.

    Returns the lines and each row's closest. A line that never has a row is zero.
    """
    lines: Floats = np.zeros((k, design.shape[1]))
    for _ in range(rounds):
        lines = fit_lines(design, y, labels, lines, ridge)
        labels, before = closest_line(design, y, lines), labels
        if np.array_equal(labels, before):
            break
    return lines, labels
