"""The passes of the sparse form on a GPU, as Triton kernels. `steps` and `pairs` have the CPU's.

Rows that are close share most of their partners. So a band of `BAND` neighbouring planes has one
list of partners, and its constraints are a small matrix product. A band's duals stay in place, as
(point, plane), and only those on its list are touched between scans.

Tensors in float64 have axes (part, feature, row). `points` is float32, as (row, padded feature).
"""

import triton
import triton.language as tl
from triton.language import constexpr, tensor

BAND = constexpr(16)
POINTS = constexpr(64)
"""The points that are taken at a time."""
_ROWS = constexpr(2048)
_PRECISION = constexpr("tf32x3")
"""Three products on the tensor cores, which together are about as exact as one in float32."""
_QUICK = constexpr("bf16x3")
"""Three quicker ones, which keep 16 bits. That is far finer than a scan's margin."""


@triton.jit
def _load_planes(
    offsets: tensor, slopes: tensor, row: tensor, rows: int, features: int, width: constexpr
) -> tuple[tensor, tensor]:
    """Load some rows' planes in float32, with the rows along the last axis."""
    part, feature = tl.program_id(1), tl.arange(0, width)[:, None]
    place = (part * features + feature) * rows + row
    return (
        tl.load(offsets + part * rows + row, row < rows, float("-inf")).to(tl.float32),
        tl.load(slopes + place, (feature < features) & (row < rows), 0.0).to(tl.float32),
    )


@triton.jit
def _load_points(points: tensor, point: tensor, present: tensor, width: constexpr) -> tensor:
    return tl.load(points + (point[:, None] * width + tl.arange(0, width)), present[:, None], 0.0)


@triton.jit(do_not_specialize=["rows", "features"])
def scan(
    points: tensor,
    values: tensor,
    offsets: tensor,
    slopes: tensor,
    positive: tensor,
    partners: tensor,
    counts: tensor,
    margin: float,
    rows: int,
    features: int,
    width: constexpr,
) -> None:
    """List a band's partners: the points with a positive dual, or a constraint within `margin`."""
    part, band = tl.program_id(1), tl.program_id(1) * tl.num_programs(0) + tl.program_id(0)
    row = (tl.program_id(0) * BAND + tl.arange(0, BAND))[None, :]
    offset, slope = _load_planes(offsets, slopes, row, rows, features, width)
    first, count = band.to(tl.int64) * rows, 0
    for start in range(0, rows, POINTS):
        point = start + tl.arange(0, POINTS)
        present = point < rows
        x = _load_points(points, point, present, width)
        highest = tl.max(tl.dot(x, slope, input_precision=_QUICK) + offset, 1)
        value = tl.load(values + part * rows + point, present, 0.0).to(tl.float32)
        is_positive = tl.load(positive + first + point, present, 0) != 0
        is_listed = present & (is_positive | (highest - value > -margin))
        listed = is_listed.to(tl.int32)
        tl.store(partners + first + count + tl.cumsum(listed, 0) - 1, point, is_listed)
        count += tl.sum(listed, 0)
    tl.store(counts + band, count)


@triton.jit(do_not_specialize=["rows", "features"])
def advance(
    points: tensor,
    x: tensor,
    values: tensor,
    offsets: tensor,
    slopes: tensor,
    totals: tensor,
    duals: tensor,
    positive: tensor,
    partners: tensor,
    counts: tensor,
    theta: tensor,
    imbalance: tensor,
    rows: int,
    features: int,
    width: constexpr,
) -> None:
    """Take a band's duals from P to P', and add the pulls of 2 P' - P.

    `theta` also gets the low-rank pull of `steps.sum_low_rank`, from the `totals` of the values.
    """
    part, band = tl.program_id(1), tl.program_id(1) * tl.num_programs(0) + tl.program_id(0)
    plane = tl.arange(0, BAND)[None, :]
    row = tl.program_id(0) * BAND + plane
    offset, slope = _load_planes(offsets, slopes, row, rows, features, width)
    first, count = band.to(tl.int64) * rows, tl.load(counts + band)
    sums, weights = tl.zeros((width, BAND), tl.float32), tl.zeros((POINTS, BAND), tl.float32)
    for start in range(0, count, POINTS):
        present = start + tl.arange(0, POINTS) < count
        point = tl.load(partners + first + start + tl.arange(0, POINTS), present, 0)
        coordinates = _load_points(points, point, present, width)
        value = tl.load(values + part * rows + point, present, float("inf")).to(tl.float32)
        gap = tl.dot(coordinates, slope, input_precision=_PRECISION) + offset - value[:, None]
        place = duals + first * BAND + (point[:, None] * BAND + plane)
        old = tl.load(place, present[:, None], 0.0)
        new = tl.maximum(old + gap, 0.0)
        tl.store(place, new, present[:, None])
        tl.store(positive + first + point, (tl.max(new, 1) > 0).to(tl.int8), present)
        weight = 2 * new - old
        sums += tl.dot(tl.trans(coordinates), weight, input_precision=_PRECISION)
        weights += weight
        pull = -tl.sum(weight, 1).to(tl.float64)
        tl.atomic_add(imbalance + part * rows + point, pull, present & (pull != 0), sem="relaxed")

    row_sums = tl.sum(weights, 0, keep_dims=True).to(tl.float64)
    tl.atomic_add(imbalance + part * rows + row, row_sums, row < rows, sem="relaxed")
    feature = tl.arange(0, width)[:, None]
    own, inside = (part * features + feature) * rows + row, (feature < features) & (row < rows)
    pulls = tl.load(theta + own, inside) - tl.load(slopes + own, inside) - sums.to(tl.float64)
    pulls += (tl.load(totals + part) + row_sums) * tl.load(x + feature * rows + row, inside)
    tl.store(theta + own, pulls, inside)


@triton.jit
def _knots_above(
    slopes: tensor, gamma: tensor, eta: tensor, limit: tensor, rows: int
) -> tuple[tensor, tensor]:
    """Return the sum and the number of the knots `gamma +- wanted` that exceed the limit."""
    totals, counts = tl.zeros((_ROWS,), tl.float64), tl.zeros((_ROWS,), tl.int32)
    for start in range(0, rows, _ROWS):
        row = start + tl.arange(0, _ROWS)
        wanted = tl.load(slopes + row, row < rows, 0.0) + tl.load(eta + row, row < rows, 0.0)
        base = tl.load(gamma + row, row < rows, float("-inf"))
        for sign in tl.static_range(-1, 2, 2):
            knot = base + sign * wanted
            totals += tl.where(knot > limit, knot, 0.0)
            counts += (knot > limit).to(tl.int32)
    return tl.sum(totals, 0), tl.sum(counts, 0)


@triton.jit(do_not_specialize=["rows"])
def add_bounds(
    slopes: tensor,
    gamma: tensor,
    eta: tensor,
    limits: tensor,
    price: tensor,
    theta: tensor,
    rows: int,
) -> None:
    """Update the bound on one feature's slopes, as `steps.add_bounds` does."""
    first = tl.program_id(0) * rows
    slopes, gamma, eta, theta = slopes + first, gamma + first, eta + first, theta + first
    limit, excess = tl.load(limits + tl.program_id(0)), 2 * tl.load(price)
    total, count = _knots_above(slopes, gamma, eta, limit, rows)
    if count == 0:
        total, count = _knots_above(
            slopes, gamma, eta, tl.full((), float("-inf"), tl.float64), rows
        )
    above, steps = 0, 0
    while (count != 0) & (count != above) & ((steps < 2) | (count < above)):
        limit, above, steps = (total - excess) / count, count, steps + 1
        total, count = _knots_above(slopes, gamma, eta, limit, rows)
    tl.debug_barrier()
    tl.store(limits + tl.program_id(0), limit)

    for start in range(0, rows, _ROWS):
        row = start + tl.arange(0, _ROWS)
        inside = row < rows
        wanted = tl.load(slopes + row, inside) + tl.load(eta + row, inside)
        room = tl.minimum(limit - tl.load(gamma + row, inside), tl.abs(wanted))
        size = tl.maximum((tl.abs(wanted) + room) / 2, 0.0)
        bounded = tl.where(wanted > 0, size, -size)
        tl.store(gamma + row, size - room, inside)
        tl.store(eta + row, wanted - bounded, inside)
        tl.store(theta + row, tl.load(theta + row, inside) + 2 * bounded - wanted, inside)


@triton.jit(do_not_specialize=["count", "rows", "features"])
def highest(
    points: tensor,
    offsets: tensor,
    slopes: tensor,
    heights: tensor,
    count: int,
    rows: int,
    features: int,
    width: constexpr,
) -> None:
    """Find the highest of a block of `POINTS` planes at each of `count` points."""
    row = (tl.program_id(0) * POINTS + tl.arange(0, POINTS))[None, :]
    offset, slope = _load_planes(offsets, slopes, row, rows, features, width)
    for start in range(0, count, POINTS):
        point = start + tl.arange(0, POINTS)
        x = _load_points(points, point, point < count, width)
        height = tl.max(tl.dot(x, slope, input_precision=_PRECISION) + offset, 1)
        block = tl.program_id(1) * tl.num_programs(0) + tl.program_id(0)
        tl.store(heights + block * count + point, height, point < count)
