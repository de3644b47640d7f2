"""Matrix products for small float32 layers.

The BLAS first copies both operands into its own layout, which at 64 units costs half as much as
the product. These work in place, tile by tile. Where a size is no multiple of a tile, the last
tile overlaps its neighbour. Sizes below a tile go to the BLAS.
"""

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.engine.tiles import LANES, inner_tile, outer_tile
from regbench.models.jit import kernel

# Twelve sums and their operands fill the sixteen vector registers of AVX2.
_six_rows, _four_rows, _one_row = (outer_tile(height, vectors=2) for height in (6, 4, 1))
_four_by_three, _one_by_three = (inner_tile(height, width=3) for height in (4, 1))
_PANEL = 2 * LANES
_RESIDENT = 18
"""The rows of a batch that stay in the first-level cache while the other matrix passes by."""


@kernel
def multiply(a: Floats, b: Floats, out: Floats) -> None:
    """Compute `out[:] = a @ b`, for contiguous `b` and `out`."""
    rows, columns = out.shape
    if columns < _PANEL:
        np.dot(a, b, out)
        return
    for start in range(0, columns, _PANEL):
        j, i = min(start, columns - _PANEL), 0
        while i + 6 <= rows:
            _six_rows(a, b, out, i, j)
            i += 6
        while i + 1 < rows and rows >= 4:
            _four_rows(a, b, out, min(i, rows - 4), j)
            i += 4
        while i < rows:
            _one_row(a, b, out, i, j)
            i += 1


@kernel
def multiply_transposed(a: Floats, b: Floats, out: Floats) -> None:
    """Compute `out[:] = a @ b.T`, for contiguous matrices."""
    rows, columns = out.shape
    if a.shape[1] < LANES or columns < 3:
        np.dot(a, b.T, out)
        return
    whole = rows - rows % 4
    for first in range(0, columns, _RESIDENT):
        starts = range(first, min(first + _RESIDENT, columns), 3)
        for i in range(0, whole, 4):
            for j in starts:
                _four_by_three(a, b, out, i, min(j, columns - 3))
        for i in range(whole, rows):
            for j in starts:
                _one_by_three(a, b, out, i, min(j, columns - 3))
