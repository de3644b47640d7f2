"""The inner steps of `pairs`, as LLVM vector code, which numba does not find by itself.

They check no bounds, and take contiguous arrays only.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from regbench.core.arrays import Floats, Indices
from regbench.models.engine.tiles import LANES
from regbench.models.jit import kernel

GROUP = 8
"""The number of pairs that are updated together."""
WORD = 64
"""The number of pairs that one integer marks."""

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_ZERO = ir.Constant(ir.VectorType(_FLOAT, GROUP), None)
_FUSED = ("contract",)
_FLOATS, _MATRIX = types.float32[::1], types.float32[:, ::1]


def padded_width(coordinates: int) -> int:
    """The width in whole vectors of a matrix of planes or points."""
    return GROUP if coordinates <= GROUP else coordinates + -coordinates % LANES


@kernel
def mark_above(values: Floats, level: float, marks: Indices, row: int, word: int) -> None:
    """Set a bit for each of `values` above `level`, in the block of `marks` from that corner."""
    for i in range(len(values)):
        for k in range(values.shape[1] // WORD):
            marks[row + i, word + k] = _above(values, i, k * WORD, level)


@intrinsic  # type: ignore[untyped-decorator]
def _above(_: Any, values: Any, row: Any, column: Any, level: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, row, column, level = arguments
        array = context.make_array(_MATRIX)(context, builder, values)
        first = cgutils.get_item_pointer(context, builder, _MATRIX, array, [row, column])
        above = builder.fcmp_ordered(">", _load(builder, first, WORD), _splat(builder, level, WORD))
        return builder.bitcast(above, ir.IntType(WORD))

    return types.int64(_MATRIX, types.intp, types.intp, types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def count_bits(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(*arguments)

    return types.int64(types.int64), generate


def _advance(narrow: bool) -> Any:
    """A function that updates `GROUP` duals from the `k`th on: those of row `i` with `js` there.

    With P a dual and c = planes[i] . points[j], P becomes P' = max(P + c, 0). Then w = 2 P' - P is
    added to `totals[j]`, and w points[j] to `sums[i]`. The matrices have a `padded_width`, which
    is `GROUP` if `narrow`.
    """

    def typed(
        _: Any,
        planes: Any,
        sums: Any,
        i: Any,
        points: Any,
        totals: Any,
        js: Any,
        duals: Any,
        k: Any,
    ) -> Any:
        index = types.intp
        kinds = _MATRIX, _MATRIX, index, _MATRIX, _FLOATS, types.uint32[::1], _FLOATS, index
        return types.void(*kinds), lambda *given: _emit_advance(narrow, *given)

    return intrinsic(typed)


advance_narrow, advance_wide = _advance(narrow=True), _advance(narrow=False)


def _emit_advance(narrow: bool, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    planes, sums, i, points, totals, js, duals, k = (
        context.make_array(kind)(context, builder, each) if isinstance(kind, types.Array) else each
        for kind, each in zip(signature.args, arguments, strict=True)
    )
    lanes = GROUP if narrow else LANES
    width = k.type(GROUP) if narrow else builder.extract_value(points.shape, 1)
    zero = ir.Constant(ir.VectorType(_FLOAT, lanes), None)

    def after(pointer: Any, *offsets: Any) -> Any:
        for offset in offsets:
            pointer = builder.gep(pointer, [offset])
        return pointer

    def vectors() -> Any:
        return cgutils.for_range_slice(builder, k.type(0), width, k.type(lanes))

    def add_product(total: Any, one: Any, other: Any) -> Any:
        return builder.fadd(total, builder.fmul(one, other, flags=_FUSED), flags=_FUSED)

    partners = [
        builder.zext(builder.load(after(js.data, k, k.type(m))), k.type) for m in range(GROUP)
    ]
    rows = [after(points.data, builder.mul(j, width)) for j in partners]
    products = [cgutils.alloca_once_value(builder, zero) for _ in rows]
    with vectors() as (column, _):
        plane = _load(builder, after(planes.data, builder.mul(i, width), column), lanes)
        for slot, row in zip(products, rows, strict=True):
            point = _load(builder, after(row, column), lanes)
            builder.store(add_product(builder.load(slot), plane, point), slot)

    old = _load(builder, after(duals.data, k))
    gap = builder.fadd(old, _lane_totals(builder, [builder.load(slot) for slot in products]))
    new = builder.select(builder.fcmp_ordered(">", gap, _ZERO), gap, _ZERO)
    _store(builder, new, after(duals.data, k))
    weight = builder.fsub(builder.fadd(new, new), old)
    weights = [builder.extract_element(weight, _INT(m)) for m in range(GROUP)]

    with vectors() as (column, _):
        place = after(sums.data, builder.mul(i, width), column)
        total = zero
        for each, row in zip(weights, rows, strict=True):
            point = _load(builder, after(row, column), lanes)
            total = add_product(total, _splat(builder, each, lanes), point)
        _store(builder, builder.fadd(_load(builder, place, lanes), total), place)
    for each, j in zip(weights, partners, strict=True):
        place = after(totals.data, j)
        builder.store(builder.fadd(builder.load(place), each), place)


def _lane_totals(builder: Any, vectors: list[Any]) -> Any:
    """One vector of the eight vectors' sums, with few moves across a register's halves."""
    while (lanes := vectors[0].type.count) > GROUP:
        halves = range(lanes // 2), range(lanes // 2, lanes)
        vectors = [_fold(builder, each, each, halves) for each in vectors]
    within = [0, 2, 8, 10, 4, 6, 12, 14], [1, 3, 9, 11, 5, 7, 13, 15]
    across = [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]
    for fold in (within, within, across):
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [_fold(builder, one, other, fold) for one, other in pairs]
    return vectors[0]


def _fold(builder: Any, one: Any, other: Any, choices: tuple[Sequence[int], ...]) -> Any:
    """The sum of two choices from the lanes of `one` and `other`, which are numbered in turn."""
    masks = (ir.Constant(ir.VectorType(_INT, len(each)), list(each)) for each in choices)
    return builder.fadd(*(builder.shuffle_vector(one, other, mask) for mask in masks))


def _load(builder: Any, first: Any, lanes: int = GROUP) -> Any:
    kind = ir.VectorType(_FLOAT, lanes)
    return builder.load(builder.bitcast(first, kind.as_pointer()), align=4)


def _store(builder: Any, vector: Any, first: Any) -> None:
    builder.store(vector, builder.bitcast(first, vector.type.as_pointer()), align=4)


def _splat(builder: Any, scalar: Any, lanes: int = GROUP) -> Any:
    empty = ir.Constant(ir.VectorType(_FLOAT, lanes), None)
    first = builder.insert_element(empty, scalar, _INT(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INT, lanes), None))
