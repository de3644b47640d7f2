"""One part's duals of the convexity constraints: a full matrix, then a working set.

With P the duals, an iteration sets P' = max(P + c, 0) and needs sums of |P + c| = 2 P' - P - c.
P and P' soon become sparse, and c has rank p + 2, so that its sums need no pair of rows.
"""

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.models.clusterwise.dc import kernels, pairs, steps
from regbench.models.clusterwise.dc.lanes import WORD, mark_above, padded_width
from regbench.models.clusterwise.dc.pairs import WorkingSet, aligned

MARGIN = 1e-3
"""How far below zero a pair's c may be and still be watched, in target standard deviations."""
SPARSE_SHARE, DENSE_SHARE = 0.15, 0.2
"""The shares of all pairs below which a working set is taken up, and above which given up."""
_DENSE_STRETCH = 5


def scan_interval(iteration: int) -> int:
    """Return the iterations until the next scan. They grow, as the planes move less and less."""
    return min(25, 1 + iteration // 20)


class Duals:
    """One part's duals. Between scans, a pair outside the working set counts as feasible."""

    def __init__(self, x: Floats) -> None:
        features, rows = x.shape
        self._x, self._iteration, self._next_scan = x, 0, 0
        self.working: WorkingSet | None = None
        """The working set, or None while the duals are held in full."""

        points = np.vstack([x, np.ones(rows), np.zeros(rows)])
        self._panels = pairs.panels_of(points)
        self._marks = np.zeros((rows, len(self._panels) * pairs.PANEL // WORD), np.int64)
        self._columns = aligned(features + 2, rows + -rows % WORD)
        self._rows = aligned(rows + 1, padded_width(features + 2))
        self._columns[:, :rows], self._rows[:rows, : features + 2] = points, points.T
        self._planes, self._sums = (aligned(rows, self._rows.shape[1]) for _ in range(2))
        self._planes[:, features + 1] = -1
        self._column_sums = aligned(self._columns.shape[1] + 1)
        self._gaps = aligned(rows, self._columns.shape[1])

    def update(
        self, values: Floats, offsets: Floats, slopes: Floats, theta: Floats, imbalance: Floats
    ) -> None:
        """Take the duals a step, and replace their pulls on the slopes and on the values.

        `theta` must be the pull that these planes were solved from.
        """
        self._iteration += 1
        steps.pack(offsets, slopes, self._planes)
        if self.working is not None and self._iteration >= self._next_scan:
            self._scan(self.working, values)
        if self.working is None:
            self._sweep(values, theta, imbalance)
            return
        self._rows[:-1, len(slopes) + 1] = values
        pairs.advance(self.working, self._planes, self._rows, self._sums, self._column_sums)
        steps.sum_low_rank(self._x, values, offsets, slopes, theta, imbalance)
        steps.add_sums(self._x, self._sums, self._column_sums, theta, imbalance)

    def _sweep(self, values: Floats, theta: Floats, imbalance: Floats) -> None:
        features, rows = self._x.shape
        self._columns[-1, :rows] = values
        planes = self._unpadded_planes()
        sums = np.empty((rows, features + 1), np.float32)
        kernels.sweep(self._gaps, planes, self._columns, sums, self._column_sums[:-1])
        theta[:], imbalance[:] = 0, 0
        steps.add_sums(self._x, sums, self._column_sums, theta, imbalance)
        if self._iteration % _DENSE_STRETCH:
            return
        mark_above(self._gaps, -MARGIN, self._marks, 0, 0)
        if working := self._marked(SPARSE_SHARE):
            pairs.read_duals(self._gaps, working)
            self.working, self._gaps = working, aligned(0, 0)

    def _scan(self, old: WorkingSet, values: Floats) -> None:
        self._panels[:, -1] = pairs.panels_of(values[None])[:, 0]
        pairs.scan(self._unpadded_planes(), self._panels, -MARGIN, self._marks)
        pairs.mark_positive(old, self._marks)
        self.working = self._marked(DENSE_SHARE)
        if self.working is None:
            self._gaps = aligned(len(values), self._columns.shape[1])
            pairs.write_duals(old, self._gaps)
        else:
            pairs.carry_over(old, self.working)

    def _unpadded_planes(self) -> Floats:
        return np.ascontiguousarray(self._planes[:, : len(self._columns)])

    def _marked(self, share: float) -> WorkingSet | None:
        """The marked pairs, without their duals yet, unless they exceed `share` of all."""
        self._next_scan = self._iteration + scan_interval(self._iteration)
        starts: Indices = pairs.lay_out(self._marks)
        if starts[-1] > share * len(self._marks) ** 2:
            return None
        working = WorkingSet(starts, np.empty(starts[-1], np.uint32), np.empty(starts[-1], "f4"))
        pairs.list_marked(self._marks, working)
        return working
