"""Register tiles of a matrix product, written as LLVM vector code.

numba's loops cannot be made to hold a block of sums in registers, and that is all that these do.
They check no bounds: `products` is their only caller.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16 if binding.get_host_cpu_features().get("avx512f") else 8

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_LANE_NUMBERS = ir.Constant(ir.VectorType(_INT, LANES), list(range(LANES)))
_ZERO = ir.Constant(_VECTOR, None)
_FUSED = ("contract",)

Tile = Callable[[Any, Any, Any, int, int], None]
"""`tile(a, b, out, i, j)` fills the block of `out` that starts at row `i` and column `j`."""


class _Matrix:
    """Emits reads and writes of a float32 matrix, relative to a row and a column."""

    def __init__(self, builder: Any, corner: Any, shape: Any, strides: Any) -> None:
        self.builder, self._corner, self.shape, self._strides = builder, corner, shape, strides

    def from_corner(self, row: Any, column: Any) -> "_Matrix":
        return _Matrix(self.builder, self.address(row, column), self.shape, self._strides)

    def address(self, row: Any, column: Any) -> Any:
        builder = self.builder
        address = builder.bitcast(self._corner, cgutils.voidptr_t)
        for index, stride in zip((row, column), self._strides, strict=True):
            index = stride.type(index) if isinstance(index, int) else index
            address = builder.gep(address, [builder.mul(index, stride)])
        return builder.bitcast(address, _FLOAT.as_pointer())

    def broadcast(self, row: Any, column: Any) -> Any:
        return _splat(self.builder, self.builder.load(self.address(row, column)))

    def load(self, row: Any, column: Any, vector: int = 0) -> Any:
        return self.builder.load(self._vector(row, column, vector), align=4)

    def store(self, value: Any, row: int, vector: int) -> None:
        self.builder.store(value, self._vector(row, 0, vector), align=4)

    def _vector(self, row: Any, column: Any, vector: int) -> Any:
        first = self.builder.bitcast(self.address(row, column), _VECTOR.as_pointer())
        return self.builder.gep(first, [_INT(vector)])


class _Sums:
    """A block of vector sums, which LLVM keeps in registers."""

    def __init__(self, builder: Any, height: int, width: int) -> None:
        self._builder = builder
        self._slots = {
            place: cgutils.alloca_once_value(builder, _ZERO)
            for place in product(range(height), range(width))
        }

    def add_products(self, row: int, left: Any, rights: list[Any]) -> None:
        builder = self._builder
        for column, right in enumerate(rights):
            slot, term = self._slots[row, column], builder.fmul(left, right, flags=_FUSED)
            builder.store(builder.fadd(builder.load(slot), term, flags=_FUSED), slot)

    def items(self) -> list[tuple[tuple[int, int], Any]]:
        return [(place, self._builder.load(slot)) for place, slot in self._slots.items()]


def outer_tile(height: int, vectors: int) -> Tile:
    """Build the tile for `height` by `vectors * LANES` of `a @ b`. `a` may have any strides."""

    def emit(builder: Any, left: _Matrix, right: _Matrix, result: _Matrix, i: Any, j: Any) -> None:
        a, b = left.from_corner(i, 0), right.from_corner(0, j)
        sums = _Sums(builder, height, vectors)
        with cgutils.for_range(builder, a.shape[1]) as loop:
            rights = [b.load(loop.index, 0, vector) for vector in range(vectors)]
            for row in range(height):
                sums.add_products(row, a.broadcast(row, loop.index), rights)
        out = result.from_corner(i, j)
        for (row, vector), total in sums.items():
            out.store(total, row, vector)

    return _tile(emit)


def inner_tile(height: int, width: int) -> Tile:
    """Build the tile for `height` by `width` of `a @ b.T`, for rows of at least `LANES` entries."""

    def emit(builder: Any, left: _Matrix, right: _Matrix, result: _Matrix, i: Any, j: Any) -> None:
        a, b = left.from_corner(i, 0), right.from_corner(j, 0)
        sums = _Sums(builder, height, width)
        lanes = a.shape[1].type(LANES)
        last = builder.sub(a.shape[1], lanes)

        def add(column: Any, keep: Callable[[Any], Any] = lambda vector: vector) -> None:
            rights = [keep(b.load(row, column)) for row in range(width)]
            for row in range(height):
                sums.add_products(row, a.load(row, column), rights)

        with cgutils.for_range_slice(builder, last.type(0), last, lanes) as (column, _):
            add(column)
        # The last vector ends with the row, so it may repeat entries of the one before it.
        repeated = builder.trunc(builder.and_(builder.neg(last), last.type(LANES - 1)), _INT)
        fresh = builder.icmp_signed(">=", _LANE_NUMBERS, _splat(builder, repeated))
        add(last, lambda vector: builder.select(fresh, vector, _ZERO))

        out = result.from_corner(i, j)
        totals = _lane_totals(builder, [total for _, total in sums.items()])
        for place, total in zip(product(range(height), range(width)), totals, strict=True):
            builder.store(total, out.address(*place))

    return _tile(emit)


def _lane_totals(builder: Any, vectors: list[Any]) -> list[Any]:
    """Each vector's sum, by a butterfly that folds two vectors into one at every stage."""
    count = len(vectors)
    for stage in range(LANES.bit_length() - 1):
        own = [lane + LANES * (lane >> stage & 1) for lane in range(LANES)]
        partner = [lane ^ 1 << stage for lane in own]
        masks = [ir.Constant(_LANE_NUMBERS.type, lanes) for lanes in (own, partner)]
        pairs = zip(vectors[::2], [*vectors[1::2], _ZERO], strict=False)
        vectors = [
            builder.fadd(*(builder.shuffle_vector(*pair, mask) for mask in masks)) for pair in pairs
        ]
    return [builder.extract_element(vectors[n // LANES], _INT(n % LANES)) for n in range(count)]


def _splat(builder: Any, scalar: Any) -> Any:
    empty = ir.Constant(ir.VectorType(scalar.type, LANES), None)
    first = builder.insert_element(empty, scalar, _INT(0))
    return builder.shuffle_vector(first, empty, ir.Constant(_LANE_NUMBERS.type, None))


def _tile(emit: Callable[..., None]) -> Tile:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        matrices = []
        for kind, value in zip(signature.args[:3], arguments[:3], strict=True):
            array = context.make_array(kind)(context, builder, value)
            shape, strides = (
                cgutils.unpack_tuple(builder, t) for t in (array.shape, array.strides)
            )
            if kind.layout in "CF":  # A stride known at compile time frees a register.
                strides["FC".index(kind.layout)] = cgutils.intp_t(4)
            matrices.append(_Matrix(builder, array.data, shape, strides))
        emit(builder, *matrices, *arguments[3:])

    def typed(_: Any, a: Any, b: Any, out: Any, i: Any, j: Any) -> Any:
        if all(each.dtype == types.float32 for each in (a, b, out)) and b.layout == "C":
            return types.void(a, b, out, types.intp, types.intp), generate
        return None

    tile: Tile = intrinsic(typed)
    return tile
