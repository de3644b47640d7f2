import itertools
import os
import subprocess
import sys

import numpy as np
import pytest

from regbench.core.errors import ModelError
from regbench.models.base import Rows
from regbench.models.clusterwise.codebook import CodebookHead
from regbench.models.engine import kernels
from regbench.models.engine.network import Network, Schedule, weight_count
from regbench.models.engine.products import multiply, multiply_transposed
from regbench.models.engine.training import run_epochs, train_network

SIZES = list(itertools.product([1, 2, 3, 5, 9, 23, 64], [1, 4, 20], [1, 7, 16, 33, 106, 256]))


def network(k=5, **dropout):
    rng, widths = np.random.default_rng(1), (3, 13, 8, 4)
    return Network(
        widths, rng.normal(0, 0.3, weight_count(widths)), rng.normal(size=(k, 4)), **dropout
    )


def guarded(shape):
    """An array to write into, and the zeros on either side that must stay zero."""
    buffer = np.zeros(np.prod(shape) + 128, np.float32)
    return buffer[64:-64].reshape(shape), (buffer[:64], buffer[-64:])


@pytest.mark.parametrize("order", ["C", "F"])
def test_tiled_product_equals_numpy_at_every_ragged_size(order):
    rng = np.random.default_rng(0)
    for m, k, n in SIZES:
        a, b = rng.random((m, k), np.float32).copy(order), rng.random((k, n), np.float32)
        out, margins = guarded((m, n))
        multiply(a, b, out)
        np.testing.assert_allclose(out, a @ b, rtol=1e-5)
        assert not np.any(margins)


def test_tiled_transposed_product_equals_numpy_at_every_ragged_size():
    rng = np.random.default_rng(0)
    for m, n, k in SIZES:
        a, b = rng.random((m, k), np.float32), rng.random((n, k), np.float32)
        out, margins = guarded((m, n))
        multiply_transposed(a, b, out)
        np.testing.assert_allclose(out, a @ b.T, rtol=1e-5)
        assert not np.any(margins)


@pytest.mark.parametrize(
    ("shape", "schedule"),
    [
        ({}, {}),
        ({"dropout": 0.2}, {}),
        ({"k": 1}, {}),
        ({"k": 53, "dropout": 0.3, "input_dropout": 0.1}, {"l2": 0.01}),
        ({}, {"optimiser": "sgd"}),
    ],
)
def test_compiled_steps_equal_autograd(assert_engines_agree, shape, schedule):
    assert_engines_agree(network(**shape), CodebookHead(alignment=1.5), **schedule)


@pytest.mark.parametrize("rate", [0.005, 0.2, 0.5])
def test_dropout_masks_have_the_rate_and_no_pattern(rate):
    masks = np.empty((2, 512, 256), np.float32)
    for step, mask in enumerate(masks):
        kernels.drop(np.ones_like(mask), mask, rate, 2**32 - 1000 + step * mask.size)
    sigma = 1 / np.sqrt(masks[0].size)
    assert (masks == 0).mean() == pytest.approx(rate, abs=4 * sigma * np.sqrt(rate))
    assert masks.mean() == pytest.approx(1, abs=4 * sigma)
    for neighbour in (np.roll(masks[0], 1, 0), np.roll(masks[0], 1, 1), masks[1]):
        assert abs(np.corrcoef(masks[0].ravel(), neighbour.ravel())[0, 1]) < 4 * sigma


def test_a_dead_units_moments_never_become_subnormal():
    weight, gradient, mean, square = np.array([[1.0], [0.0], [1e-3], [1e-29]], np.float32)
    for step in range(1, 3000):
        kernels.adam(weight, gradient, mean, square, 1e-3, step)
        assert mean[0] == 0 or mean[0] > np.finfo(np.float32).tiny
    assert mean[0] == square[0] == 0


class Scripted:
    def __init__(self, errors):
        self.errors, self.batches, self.epoch = iter(errors), [], 0

    def place(self, order):
        return order

    def step(self, rows):
        self.batches.append(rows)

    def validation_error(self):
        self.epoch += 1
        return next(self.errors)

    def network(self):
        return Network((), np.array([self.epoch]))


def test_training_stops_after_more_than_patience_epochs_and_keeps_the_best():
    engine = Scripted([5, 3, 4, 3, 2, 2, 9, 9, 0])
    trained = run_epochs(engine, 10, 1, Schedule(100, 2, 4, 0.1), np.random.default_rng(0))
    assert (trained.epoch, trained.network.weights[0], len(trained.errors)) == (5, 5, 8)
    assert [len(rows) for rows in engine.batches[:3]] == [4, 4, 2]
    first, second = np.concatenate(engine.batches[:3]), np.concatenate(engine.batches[3:6])
    assert sorted(first) == list(range(10))
    assert list(first) != list(second)


@pytest.mark.parametrize("validate", [True, False])
def test_divergence_is_an_error_not_a_score(validate):
    rng = np.random.default_rng(0)
    rows = Rows(rng.normal(size=(64, 3)), rng.normal(size=64))
    schedule = Schedule(5, 5, 8, 1e12, optimiser="sgd")
    with pytest.raises(ModelError, match="diverged"), np.errstate(all="ignore"):
        train_network(network(), CodebookHead(1), rows, rows if validate else None, schedule, rng)


class TestCompileCache:
    CALLER = "from callee import value\n@kernel\ndef twice():\n    return 2 * value()\n"

    def call(self, folder, value, cache):
        header = "from regbench.models.jit import kernel\n"
        (folder / "callee.py").write_text(f"{header}@kernel\ndef value():\n    return {value}\n")
        if not (folder / "caller.py").exists():
            (folder / "caller.py").write_text(header + self.CALLER)
        script = "from caller import twice; print(twice(), len(twice.stats.cache_hits))"
        return subprocess.check_output(
            [sys.executable, "-B", "-c", script],
            cwd=folder,
            env={**os.environ, "REGBENCH_CACHE": str(cache)},
            text=True,
        ).split()

    def test_is_reused_until_a_callee_in_another_file_changes(self, tmp_path):
        assert self.call(tmp_path, 1, tmp_path / "cache") == ["2", "0"]
        assert self.call(tmp_path, 1, tmp_path / "cache") == ["2", "1"]
        assert self.call(tmp_path, 4, tmp_path / "cache") == ["8", "0"]

    def test_needs_no_writable_cache_and_never_writes_beside_the_source(self, tmp_path):
        (tmp_path / "file").touch()
        assert self.call(tmp_path, 1, tmp_path / "file" / "cache") == ["2", "0"]
        assert {path.name for path in tmp_path.iterdir()} == {"file", "caller.py", "callee.py"}
