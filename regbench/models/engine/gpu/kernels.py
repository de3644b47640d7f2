"""The parts of a training step for many networks at once, as Triton kernels.

`layout` says where everything lies. `training` flags the networks that have not stopped, and
`clock` holds the steps and the rows since their group was formed. A network's `counts` are its
steps and its dropout counter at that time, its units, and its thresholds for dropping an input and
a hidden unit. Its `rates` are its learning rate, its L2 penalty, and the factors on the inputs and
hidden units that dropout keeps.

Dropout takes the very draws of the compiled engine, so the two can be compared step by step.
"""

from math import log

import triton
import triton.language as tl
from triton.language import constexpr, tensor

from regbench.models.engine.gpu import layout

PRECISION = constexpr("bf16x3")
"""Three products on the tensor cores, which together keep 16 of float32's 24 bits."""

PAD, TILE, BLOCK = constexpr(layout.PAD), constexpr(layout.TILE), constexpr(layout.BLOCK)
DEPTH = constexpr(32)
"""The terms of a matrix product that are summed at a time."""

_LOG_BETA1, _LOG_BETA2 = constexpr(log(0.9)), constexpr(log(0.999))
_FIELDS = constexpr(len(layout.Tile._fields))
_COUNTS, _RATES = constexpr(5), constexpr(4)


@triton.jit
def _read_tile(tiles: tensor) -> tuple[tensor, ...]:
    tile = tiles + tl.program_id(0) * _FIELDS
    member, units_below = tl.load(tile), tl.load(tile + 8)
    matrix = tl.multiple_of(tl.load(tile + 1), PAD)
    source = tl.multiple_of(tl.load(tile + 2), PAD)
    target = tl.multiple_of(tl.load(tile + 3), PAD)
    inputs = tl.multiple_of(tl.load(tile + 4).to(tl.int32), PAD)
    outputs = tl.multiple_of(tl.load(tile + 5).to(tl.int32), PAD)
    first_input = tl.multiple_of(tl.load(tile + 6).to(tl.int32), PAD)
    first_output = tl.multiple_of(tl.load(tile + 7).to(tl.int32), PAD)
    return member, matrix, source, target, inputs, outputs, first_input, first_output, units_below


@triton.jit
def _counter(counts: tensor, clock: tensor) -> tensor:
    """Return the number of a network's first random draw in this step."""
    return tl.load(counts + 1) + tl.load(counts + 2) * tl.load(clock + 1)


@triton.jit
def _is_dropped(first: tensor, offset: tensor, threshold: tensor) -> tensor:
    x = first.to(tl.uint32) + offset.to(tl.uint32)
    x = (x ^ (x >> 16)) * 0x7FEB352D
    x = (x ^ (x >> 15)) * 0x846CA68B
    return x.to(tl.int32, bitcast=True) < threshold.to(tl.int32)


@triton.jit(do_not_specialize=["size", "stream"])
def draw_normals(draws: tensor, counts: tensor, clock: tensor, size: int, stream: int) -> None:
    """Fill each network's row of `draws`. Each `stream` gives other draws in the same step."""
    member = tl.program_id(1).to(tl.int64)
    place = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    seed = _counter(counts + member * _COUNTS, clock) * 2 + stream
    tl.store(draws + member * size + place, tl.randn(seed, place), place < size)


@triton.jit(do_not_specialize=["rows", "table_rows", "columns", "stride", "width"])
def gather(
    table: tensor,
    order: tensor,
    batch: tensor,
    activations: tensor,
    counts: tensor,
    rates: tensor,
    clock: tensor,
    rows: int,
    table_rows: int,
    columns: int,
    stride: int,
    width: int,
) -> None:
    """Copy the next rows of each table to `batch`, and their features, with dropout, to the inputs.

    A table's last two columns are the constant 1 and the target.
    """
    member = tl.program_id(1).to(tl.int64)
    counts, rates = counts + member * _COUNTS, rates + member * _RATES
    place = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    row, column = place // columns, place % columns
    first = member * table_rows
    chosen = tl.load(order + first + tl.load(clock + 1) % table_rows + row, row < rows, 0)
    values = tl.load(table + (first + chosen) * columns + column, row < rows)
    tl.store(batch + member * rows * columns + place, values, row < rows)
    dropped = _is_dropped(_counter(counts, clock), column * rows + row, tl.load(counts + 3))
    kept = tl.where(dropped, 0.0, values * tl.load(rates + 2))
    is_feature = (row < rows) & (column < columns - 2)
    tl.store(activations + member * stride + row * width + column, kept, is_feature)


@triton.jit(do_not_specialize=["rows", "drops"])
def forward(
    tiles: tensor,
    parameters: tensor,
    activations: tensor,
    training: tensor,
    counts: tensor,
    rates: tensor,
    clock: tensor,
    rows: int,
    drops: int,
) -> None:
    """Compute a tile of a layer's outputs, with ReLU and dropout unless the layer is the last."""
    member, matrix, source, target, inputs, outputs, _, first, units_below = _read_tile(tiles)
    if tl.load(training + member):
        row = (tl.program_id(1) * TILE + tl.arange(0, TILE))[:, None]
        unit = (first + tl.arange(0, TILE))[None, :]
        total = tl.zeros((TILE, TILE), tl.float32)
        for start in range(0, inputs, DEPTH):
            term = start + tl.arange(0, DEPTH)
            across, down = term[None, :], term[:, None]
            below = activations + source + (row * inputs + across)
            weights = parameters + matrix + (unit * inputs + down)
            total = tl.dot(
                tl.load(below, (row < rows) & (across < inputs), 0.0),
                tl.load(weights, (unit < outputs) & (down < inputs), 0.0),
                total,
                input_precision=PRECISION,
            )
        total += tl.load(parameters + matrix + outputs * inputs + unit, unit < outputs, 0.0)
        if units_below > 0:
            total = tl.where(total < 0, 0.0, total)
            if drops:
                own = counts + member * _COUNTS
                counter = _counter(own, clock) + units_below * rows
                dropped = _is_dropped(counter, unit * rows + row, tl.load(own + 4))
                total = tl.where(dropped, 0.0, total * tl.load(rates + member * _RATES + 3))
        inside = (row < rows) & (unit < outputs)
        tl.store(activations + target + (row * outputs + unit), total, inside)


@triton.jit(do_not_specialize=["rows"])
def backward(
    tiles: tensor,
    parameters: tensor,
    activations: tensor,
    deltas: tensor,
    training: tensor,
    rates: tensor,
    rows: int,
) -> None:
    """Take the gradient back to a tile of a layer's inputs, and through their dropout and ReLU."""
    member, matrix, source, target, inputs, outputs, first, _, _ = _read_tile(tiles)
    if tl.load(training + member):
        row = (tl.program_id(1) * TILE + tl.arange(0, TILE))[:, None]
        unit = (first + tl.arange(0, TILE))[None, :]
        total = tl.zeros((TILE, TILE), tl.float32)
        for start in range(0, outputs, DEPTH):
            term = start + tl.arange(0, DEPTH)
            across, down = term[None, :], term[:, None]
            above = deltas + target + (row * outputs + across)
            weights = parameters + matrix + (down * inputs + unit)
            total = tl.dot(
                tl.load(above, (row < rows) & (across < outputs), 0.0),
                tl.load(weights, (unit < inputs) & (down < outputs), 0.0),
                total,
                input_precision=PRECISION,
            )
        place, inside = row * inputs + unit, (row < rows) & (unit < inputs)
        is_active = tl.load(activations + source + place, inside, 0.0) > 0
        total = tl.where(is_active, total * tl.load(rates + member * _RATES + 3), 0.0)
        tl.store(deltas + source + place, total, inside)


@triton.jit(do_not_specialize=["rows"])
def layer_gradients(
    tiles: tensor,
    parameters: tensor,
    activations: tensor,
    deltas: tensor,
    gradients: tensor,
    training: tensor,
    rates: tensor,
    rows: int,
) -> None:
    """Find the gradient of a tile of a matrix. Tiles of the first inputs add the bias's."""
    member, matrix, source, target, inputs, outputs, first_in, first_out, _ = _read_tile(tiles)
    if tl.load(training + member):
        unit = (first_out + tl.arange(0, TILE))[:, None]
        feeder = (first_in + tl.arange(0, TILE))[None, :]
        total, sums = tl.zeros((TILE, TILE), tl.float32), tl.zeros((TILE, DEPTH), tl.float32)
        for start in range(0, rows, DEPTH):
            row = start + tl.arange(0, DEPTH)
            across, down = row[None, :], row[:, None]
            above = deltas + target + (across * outputs + unit)
            below = activations + source + (down * inputs + feeder)
            delta = tl.load(above, (across < rows) & (unit < outputs), 0.0)
            activation = tl.load(below, (down < rows) & (feeder < inputs), 0.0)
            total = tl.dot(delta, activation, total, input_precision=PRECISION)
            sums += delta
        if first_in == 0:
            bias = gradients + matrix + outputs * inputs + unit
            tl.store(bias, tl.sum(sums, 1, keep_dims=True), unit < outputs)
        place, inside = unit * inputs + feeder, (unit < outputs) & (feeder < inputs)
        l2 = tl.load(rates + member * _RATES + 1)
        if l2 > 0:
            total += 2 * l2 * tl.load(parameters + matrix + place, inside, 0.0)
        tl.store(gradients + matrix + place, total, inside)


@triton.jit(do_not_specialize=["adam"])
def descend(
    blocks: tensor,
    parameters: tensor,
    gradients: tensor,
    means: tensor,
    squares: tensor,
    training: tensor,
    counts: tensor,
    rates: tensor,
    clock: tensor,
    adam: int,
) -> None:
    """Take a step of Adam, with PyTorch's default constants, or of plain gradient descent."""
    member, start = (
        tl.load(blocks + 2 * tl.program_id(0)),
        tl.load(blocks + 2 * tl.program_id(0) + 1),
    )
    if tl.load(training + member):
        place = tl.multiple_of(start, BLOCK) + tl.arange(0, BLOCK)
        values, change = tl.load(parameters + place), tl.load(gradients + place)
        if adam:
            mean = 0.9 * tl.load(means + place) + 0.1 * change
            square = 0.999 * tl.load(squares + place) + 0.001 * change * change
            tl.store(means + place, mean)
            tl.store(squares + place, square)
            step = (tl.load(counts + member * _COUNTS) + tl.load(clock) + 1).to(tl.float32)
            correction = tl.sqrt(1 - tl.exp(step * _LOG_BETA2))
            size = correction / (1 - tl.exp(step * _LOG_BETA1))
            change = size * mean / (tl.sqrt(square) + 1e-8 * correction)
        tl.store(parameters + place, values - tl.load(rates + member * _RATES) * change)
