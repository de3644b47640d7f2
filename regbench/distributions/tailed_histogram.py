"""A histogram whose outer bins are half-normal tails, as TabPFN predicts."""

import numpy as np
from scipy.stats import halfnorm

from regbench.core.arrays import Floats
from regbench.distributions.histogram import Histogram

_STEPS = np.linspace(0, 8, 401)
"""The points that cut a tail into flat bins, in its own scale. Only 1e-15 of it lies beyond."""


class TailedHistogram(Histogram):
    """A histogram whose outer bins are half-normals, each with half its mass inside the bin.

    All rows share the `edges`. The density is exact. The other scores are those of tails cut into
    fine bins, whose cdf is off by at most 3e-5 of a tail's mass.
    """

    def __init__(self, edges: Floats, probabilities: Floats) -> None:
        self._tail_masses = probabilities[:, [0, -1]]
        self._tail_starts = edges[[1, -2]]
        self._tail_scales = np.diff(edges)[[0, -1]] / halfnorm.median()
        # Edges in float32 can coincide. Such a bin joins the next one.
        inner, firsts = np.unique(edges[1:-1], return_index=True)
        middle = np.add.reduceat(probabilities[:, 1:-1], firsts[:-1], axis=1)
        left, right = self._tail_starts[:, None] + np.outer(self._tail_scales * [-1, 1], _STEPS[1:])
        shares = -np.diff(halfnorm.sf(_STEPS))
        lower, upper = (np.outer(mass, shares) for mass in self._tail_masses.T)
        all_edges = np.concatenate([left[::-1], inner, right])
        super().__init__(all_edges, np.hstack([lower[:, ::-1], middle, upper]))

    def logpdf(self, y: Floats) -> Floats:
        beyond = (y[:, None] - self._tail_starts) * [-1, 1]
        with np.errstate(divide="ignore"):  # A tail may be empty.
            tails = np.log(self._tail_masses) + halfnorm.logpdf(beyond, scale=self._tail_scales)
        return np.select([beyond[:, 0] > 0, beyond[:, 1] >= 0], list(tails.T), super().logpdf(y))
