"""Compiled passes over pairs of rows: over all of them in blocks, or over a working set.

A plane is (slopes_i, offset_i, -1) and a point is (x_j, 1, value_j), so that c_ij is their product.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from regbench.core.arrays import Floats, Indices
from regbench.models.clusterwise.dc.lanes import (
    GROUP,
    WORD,
    advance_narrow,
    advance_wide,
    count_bits,
    mark_above,
)
from regbench.models.engine.products import multiply
from regbench.models.jit import kernel

PANEL = 2 * WORD
"""The number of points that stay in the first-level cache while planes pass by."""
_BLOCK = 24
_STRIP = 20 * _BLOCK
"""The number of planes that stay in the second-level cache while panels pass by."""


class WorkingSet(NamedTuple):
    """The watched pairs. Row i's partners and duals lie from `starts[i]` to `starts[i + 1]`.

    A row is filled up to whole groups with a partner beyond the last row, whose point is zero.
    """

    starts: Indices
    partners: Indices
    duals: Floats


def aligned(*shape: int) -> Floats:
    """Float32 zeros that start on a cache line."""
    size = int(np.prod(shape))
    buffer = np.zeros(size + 16, np.float32)
    return buffer[-buffer.ctypes.data % 64 // 4 :][:size].reshape(shape)


def panels_of(points: Floats) -> Floats:
    """The columns of `points` as (panel, coordinate, point), filled up with zeros."""
    padded = np.pad(points, [(0, 0), (0, -points.shape[1] % PANEL)])
    panels = aligned(padded.shape[1] // PANEL, len(points), PANEL)
    panels[:] = padded.reshape(len(points), -1, PANEL).swapaxes(0, 1)
    return panels


@kernel
def _places(starts: Indices, i: int) -> range:
    """Return row i's positions. They are unsigned, which spares each index a test of its sign."""
    return range(np.uintp(starts[i]), np.uintp(starts[i + 1]))


@kernel
def scan(planes: Floats, panels: Floats, level: float, marks: Indices) -> None:
    """Mark the pairs whose c is above `level`."""
    buffer = np.empty((_BLOCK, PANEL), np.float32)
    for strip in range(0, len(planes), _STRIP):
        for k in range(len(panels)):
            for start in range(strip, min(strip + _STRIP, len(planes)), _BLOCK):
                block = planes[start : start + _BLOCK]
                multiply(block, panels[k], buffer[: len(block)])
                mark_above(buffer[: len(block)], level, marks, start, k * PANEL // WORD)


@kernel
def highest(planes: Floats, panels: Floats) -> Floats:
    """Return the greatest product of each point with any plane."""
    buffer = np.empty((_BLOCK, PANEL), np.float32)
    heights = np.full((len(panels), PANEL), -np.inf, np.float32)
    for strip in range(0, len(planes), _STRIP):
        for k in range(len(panels)):
            for start in range(strip, min(strip + _STRIP, len(planes)), _BLOCK):
                block = planes[start : start + _BLOCK]
                multiply(block, panels[k], buffer[: len(block)])
                for i in range(len(block)):
                    for j in range(PANEL):
                        one, other = buffer[i, j], heights[k, j]
                        heights[k, j] = one if one > other else other
    return heights.ravel()


@kernel
def mark_positive(working: WorkingSet, marks: Indices) -> None:
    """Also mark the pairs whose dual is positive."""
    starts, partners, duals = working
    for i in range(len(marks)):
        for k in _places(starts, i):
            j = min(partners[k], len(marks) - 1)  # A filler's dual is zero, so it marks nothing.
            marks[i, j // WORD] |= (duals[k] > 0) << j % WORD


@kernel
def lay_out(marks: Indices) -> Indices:
    """Unmark what lies beyond the last row, and return the `starts` of what is left."""
    rows = len(marks)
    starts = np.zeros(rows + 1, np.int64)
    for i in range(rows):
        for k in range(rows // WORD, marks.shape[1]):
            marks[i, k] &= (1 << max(0, rows - k * WORD)) - 1
        count = 0
        for k in range(marks.shape[1]):
            count += count_bits(marks[i, k])
        starts[i + 1] = starts[i] + count + -count % GROUP
    return starts


@kernel
def list_marked(marks: Indices, working: WorkingSet) -> None:
    """Fill in the partners."""
    starts, partners, _ = working
    for i in range(len(marks)):
        place = starts[i]
        for k in range(marks.shape[1]):
            word = marks[i, k]
            while word:
                partners[place] = k * WORD + trailing_zeros(word)
                word &= word - 1
                place += 1
        for k in range(place, starts[i + 1]):
            partners[k] = len(marks)


@kernel
def carry_over(old: WorkingSet, new: WorkingSet) -> None:
    """Give `new` the duals that `old` has for the same pairs."""
    row = np.zeros(len(old.starts), np.float32)
    for i in range(len(old.starts) - 1):
        for k in _places(old.starts, i):
            row[old.partners[k]] = old.duals[k]
        for k in _places(new.starts, i):
            new.duals[k] = row[new.partners[k]]
        for k in _places(old.starts, i):
            row[old.partners[k]] = 0


@kernel
def read_duals(gaps: Floats, working: WorkingSet) -> None:
    starts, partners, duals = working
    for i in range(len(gaps)):
        for k in _places(starts, i):
            duals[k] = max(gaps[i, partners[k]], 0) if partners[k] < len(gaps) else 0


@kernel
def write_duals(working: WorkingSet, gaps: Floats) -> None:
    starts, partners, duals = working
    for i in range(len(gaps)):
        for k in _places(starts, i):
            if partners[k] < len(gaps):
                gaps[i, partners[k]] = duals[k]


@kernel
def advance(
    working: WorkingSet, planes: Floats, points: Floats, sums: Floats, column_sums: Floats
) -> None:
    """Update the duals from P to P'. For W = 2 P' - P, leave W `points` and W' 1."""
    starts, partners, duals = working
    sums.fill(0)
    column_sums.fill(0)
    for i in range(len(planes)):
        for k in range(starts[i], starts[i + 1], GROUP):
            if points.shape[1] == GROUP:
                advance_narrow(planes, sums, i, points, column_sums, partners, duals, k)
            else:
                advance_wide(planes, sums, i, points, column_sums, partners, duals, k)
