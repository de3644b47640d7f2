"""A layer of soft oblivious trees and its gradient, compiled. `layer.py` has the plain version.

Rows run along the last axis, so each loop over them vectorises and stays in cache. Selectors
and mixing weights grow sparse as they cool, and their zeros are skipped.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from regbench.core.arrays import Floats
from regbench.models.jit import kernel

# A plain literal would widen the arithmetic to float64.
_ZERO, _HALF, _ONE, _TWO, _FOUR, _EIGHT = map(np.float32, (0, 0.5, 1, 2, 4, 8))


@kernel
def forward(
    x: Floats,
    earlier: Floats,
    selectors: Floats,
    mixing: Floats,
    trees: Floats,
    used: NDArray[np.bool_],
) -> Floats:
    """The output of every used tree, and zero for the others."""
    outputs = np.empty((len(trees), x.shape[1]), dtype=x.dtype)
    first, second = np.empty_like(x[0]), np.empty_like(x[0])
    for t in range(len(trees)):
        if used[t]:
            _read_inputs(x, earlier, selectors[t], mixing[t], first, second)
            _tree(first, second, trees[t], outputs[t])
        else:
            outputs[t] = 0
    return outputs


@kernel
def backward(
    x: Floats,
    earlier: Floats,
    selectors: Floats,
    mixing: Floats,
    trees: Floats,
    used: NDArray[np.bool_],
    d_outputs: Floats,
    rewiring: bool,
) -> tuple[Floats, Floats, Floats, Floats]:
    """The gradients of `earlier`, `selectors`, `mixing` and `trees`.

    A selector or mixing weight of zero is given none: it would not get past entmax.
    """
    d_earlier, d_selectors = np.zeros_like(earlier), np.zeros_like(selectors)
    d_mixing, d_trees = np.zeros_like(mixing), np.zeros_like(trees)
    first, second = np.empty_like(x[0]), np.empty_like(x[0])
    for t in np.flatnonzero(used):
        _read_inputs(x, earlier, selectors[t], mixing[t], first, second)
        _tree_gradient(first, second, trees[t], d_outputs[t], d_trees[t])
        if rewiring:
            _weight_gradient(x, selectors[t, 0], first, d_selectors[t, 0])
            _weight_gradient(x, selectors[t, 1], second, d_selectors[t, 1])
        _add(first, _ONE, second)
        if rewiring:
            _weight_gradient(earlier, mixing[t], first, d_mixing[t])
        for j in range(len(earlier)):
            if mixing[t, j]:
                _add(d_earlier[j], mixing[t, j], first)
    return d_earlier, d_selectors, d_mixing, d_trees


@kernel
def _read_inputs(
    x: Floats, earlier: Floats, selectors: Floats, mixing: Floats, first: Floats, second: Floats
) -> None:
    first[:] = 0
    _add_weighted(first, mixing, earlier)
    for i in range(len(first)):
        second[i] = first[i]
    _add_weighted(first, selectors[0], x)
    _add_weighted(second, selectors[1], x)


@kernel
def _add_weighted(total: Floats, weights: Floats, sources: Floats) -> None:
    for j in range(len(weights)):
        if weights[j]:
            _add(total, weights[j], sources[j])


@kernel
def _add(total: Floats, weight: Any, source: Floats) -> None:
    for i in range(len(total)):
        total[i] += weight * source[i]


@kernel
def _weight_gradient(sources: Floats, weights: Floats, d_total: Floats, d_weights: Floats) -> None:
    for j in range(len(weights)):
        if weights[j]:
            product = _ZERO
            for i in range(len(d_total)):
                product += sources[j, i] * d_total[i]
            d_weights[j] = product


@kernel
def _entmoid(z: Any) -> tuple[Any, Any]:
    """The probability of going right, and its derivative."""
    z = z if z < _TWO else _TWO
    z = z if z > -_TWO else -_TWO
    root = np.sqrt(_EIGHT - z * z)
    return _HALF + z * root / _EIGHT, (_FOUR - z * z) / (_FOUR * root)


@kernel
def _between(left: Any, right: Any, p: Any) -> Any:
    return left + p * (right - left)


@kernel
def _tree(first: Floats, second: Floats, tree: Floats, output: Floats) -> None:
    t0, t1, t2, s0, s1, s2, w0, w1, w2, w3, w4, w5, w6, w7 = tree
    gain0, gain1, gain2 = np.exp(-s0), np.exp(-s1), np.exp(-s2)
    for i in range(len(output)):
        p0, _ = _entmoid((first[i] - t0) * gain0)
        p1, _ = _entmoid((second[i] - t1) * gain1)
        p2, _ = _entmoid((first[i] - t2) * gain2)
        left = _between(_between(w0, w1, p2), _between(w2, w3, p2), p1)
        right = _between(_between(w4, w5, p2), _between(w6, w7, p2), p1)
        output[i] = _between(left, right, p0)


@kernel
def _tree_gradient(
    first: Floats, second: Floats, tree: Floats, d_output: Floats, d_tree: Floats
) -> None:
    """Write the gradient of `tree`, and replace its two inputs by theirs."""
    t0, t1, t2, s0, s1, s2, w0, w1, w2, w3, w4, w5, w6, w7 = tree
    gain0, gain1, gain2 = np.exp(-s0), np.exp(-s1), np.exp(-s2)
    dt0 = dt1 = dt2 = ds0 = ds1 = ds2 = dw0 = dw1 = dw2 = dw3 = dw4 = dw5 = dw6 = dw7 = _ZERO
    for i in range(len(d_output)):
        z0, z1, z2 = (first[i] - t0) * gain0, (second[i] - t1) * gain1, (first[i] - t2) * gain2
        (p0, slope0), (p1, slope1), (p2, slope2) = _entmoid(z0), _entmoid(z1), _entmoid(z2)
        # Subtrees are named by the path to them: their values, then the gradient reaching them.
        ll, lr = _between(w0, w1, p2), _between(w2, w3, p2)
        rl, rr = _between(w4, w5, p2), _between(w6, w7, p2)
        d_l, d_r = d_output[i] * (_ONE - p0), d_output[i] * p0
        d_ll, d_lr, d_rl, d_rr = d_l * (_ONE - p1), d_l * p1, d_r * (_ONE - p1), d_r * p1
        dw0, dw1 = dw0 + d_ll * (_ONE - p2), dw1 + d_ll * p2
        dw2, dw3 = dw2 + d_lr * (_ONE - p2), dw3 + d_lr * p2
        dw4, dw5 = dw4 + d_rl * (_ONE - p2), dw5 + d_rl * p2
        dw6, dw7 = dw6 + d_rr * (_ONE - p2), dw7 + d_rr * p2
        dz0 = slope0 * d_output[i] * (_between(rl, rr, p1) - _between(ll, lr, p1))
        dz1 = slope1 * (d_l * (lr - ll) + d_r * (rr - rl))
        dz2 = slope2 * (d_ll * (w1 - w0) + d_lr * (w3 - w2) + d_rl * (w5 - w4) + d_rr * (w7 - w6))
        dt0, dt1, dt2 = dt0 - dz0 * gain0, dt1 - dz1 * gain1, dt2 - dz2 * gain2
        ds0, ds1, ds2 = ds0 - dz0 * z0, ds1 - dz1 * z1, ds2 - dz2 * z2
        first[i], second[i] = dz0 * gain0 + dz2 * gain2, dz1 * gain1
    for j, d in enumerate((dt0, dt1, dt2, ds0, ds1, ds2, dw0, dw1, dw2, dw3, dw4, dw5, dw6, dw7)):
        d_tree[j] = d
