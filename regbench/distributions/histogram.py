"""Histograms, with their exact scores."""

import numpy as np
from numpy.typing import ArrayLike

from regbench.core.arrays import Floats, Indices
from regbench.core.empirical import mean_square
from regbench.core.errors import ModelError
from regbench.distributions.rows import as_floats

_BLOCK = 500_000
"""The number of bins, over all rows, that are integrated at once."""


class Histogram:
    """One histogram per row: flat within each bin, with no mass beyond the outer edges.

    `probabilities` has the shape (rows, bins), and each row sums to 1. `edges` rise, in the shape
    (bins + 1,) if the rows share them, or else (rows, bins + 1). A bin holds its left edge, and the
    last one its right edge too.
    """

    def __init__(self, edges: ArrayLike, probabilities: ArrayLike) -> None:
        edges, probabilities = as_floats(edges), as_floats(probabilities)
        _check(edges, probabilities)
        rows, bins = probabilities.shape
        self.edges = np.broadcast_to(edges, (rows, bins + 1))
        running = np.pad(probabilities.cumsum(axis=1), ((0, 0), (1, 0)))
        self.probabilities = probabilities / running[:, -1:]
        self._below = running / running[:, -1:]

    def __len__(self) -> int:
        return len(self.probabilities)

    @property
    def mean(self) -> Floats:
        centres = (self.edges[:, :-1] + self.edges[:, 1:]) / 2
        return np.asarray((self.probabilities * centres).sum(axis=1))

    def logpdf(self, y: Floats) -> Floats:
        _, mass, left, width = self._bin(self._holding(y))
        is_inside = (left <= y) & (y <= self.edges[:, -1])
        with np.errstate(divide="ignore"):  # A bin may be empty.
            return np.where(is_inside, np.log(mass / width), -np.inf)

    def cdf(self, y: Floats) -> Floats:
        below, mass, left, width = self._bin(self._holding(y))
        return np.asarray((below + mass * ((y - left) / width).clip(0, 1)).clip(0, 1))

    def quantile(self, level: float) -> Floats:
        inner = self._below[:, 1:-1]
        below, mass, left, width = self._bin(((inner < level) | (inner == 0)).sum(axis=1))
        return np.asarray(left + width * ((level - below) / mass).clip(0, 1))

    def reaches(self, level: float) -> bool:
        return True

    def crps(self, y: Floats) -> Floats:
        step = max(1, _BLOCK // self.probabilities.shape[1])
        blocks = (slice(start, start + step) for start in range(0, len(self), step))
        return np.concatenate([self._crps(rows, y[rows]) for rows in blocks])

    def _crps(self, rows: slice, y: Floats) -> Floats:
        """Integrate (F - [x >= y])^2, on each bin's parts left and right of y."""
        edges = self.edges[rows]
        widths = np.diff(edges)
        share = ((y[:, None] - edges[:, :-1]) / widths).clip(0, 1)
        low, high = self._below[rows, :-1], self._below[rows, 1:]
        cut = low + share * self.probabilities[rows]
        pieces = share * mean_square(low, cut) + (1 - share) * mean_square(1 - cut, 1 - high)
        outside = np.abs(y - np.clip(y, edges[:, 0], edges[:, -1]))
        return np.asarray((pieces * widths).sum(axis=1) + outside)

    def _holding(self, y: Floats) -> Indices:
        """Return the bin that y is in, or the nearest one."""
        return np.asarray((self.edges[:, 1:-1] <= y[:, None]).sum(axis=1))

    def _bin(self, index: Indices) -> tuple[Floats, Floats, Floats, Floats]:
        """Return the mass below one bin of each row, and its mass, left edge and width."""
        rows = np.arange(len(self))
        left, right = self.edges[rows, index], self.edges[rows, index + 1]
        return self._below[rows, index], self.probabilities[rows, index], left, right - left


def _check(edges: Floats, probabilities: Floats) -> None:
    if probabilities.ndim != 2:
        raise ModelError(f"a histogram needs the shape (rows, bins), not {probabilities.shape}")
    rows, bins = probabilities.shape
    if edges.shape not in ((bins + 1,), (rows, bins + 1)):
        raise ModelError(
            f"{bins} bins need edges in the shape ({bins + 1},) or ({rows}, {bins + 1}), "
            f"not {edges.shape}"
        )
    for name, part in (("edge", edges), ("probability", probabilities)):
        if not np.isfinite(part).all():
            raise ModelError(f"a histogram's {name} is NaN or infinite")
    if (np.diff(edges) <= 0).any():
        raise ModelError("a histogram's edges must rise")
    if (probabilities < 0).any() or not np.allclose(probabilities.sum(axis=1), 1, atol=1e-4):
        raise ModelError("a row's bin probabilities must be non-negative and sum to 1")
