"""Holds the GPU kernels to the CPU's code, on a GPU or in Triton's interpreter on the CPU."""

from itertools import islice

import numpy as np
import torch

from regbench.models import cuda, together
from regbench.models.base import Rows
from regbench.models.clusterwise.codebook import CodebookHead
from regbench.models.clusterwise.dc import admm
from regbench.models.clusterwise.dc.sparse import neighbours_together
from regbench.models.clusterwise.dense_moe_head import DenseMoEHead
from regbench.models.clusterwise.sime_head import SIMEHead
from regbench.models.engine.compiled import CompiledEngine
from regbench.models.engine.gpu.layout import unpack
from regbench.models.engine.initialisers import fan_in_uniform
from regbench.models.engine.network import Network, Schedule
from regbench.models.neural.squared_error import SquaredErrorHead
from regbench.models.probabilistic.deep_ensemble_head import NormalHead

FEATURES = 5


def unused_noise(shape):
    raise AssertionError("a GPU draws for itself")


HEADS = {
    "squared error": (lambda weight: SquaredErrorHead(), 1, (0,)),
    "normal": (lambda weight: NormalHead(), 2, (0,)),
    "codebook": (CodebookHead, FEATURES + 1, (7, FEATURES + 1)),
    "dense moe": (lambda weight: DenseMoEHead(), 7, (7, FEATURES + 1)),
    "sime": (lambda weight: SIMEHead(None, weight, 0.0, 2 * weight), 71, (70, FEATURES + 1)),
    "frozen sime": (lambda weight: SIMEHead(frozen_experts=True), 8, (7, FEATURES + 1)),
}
"""Each kind's head for a weight on its terms, its outputs, and the shape of its own parameters."""


def rows(count, rng):
    X = rng.normal(size=(count, FEATURES))
    return Rows(X, np.abs(X[:, 0]) - X[:, 1] + 0.1 * rng.normal(size=count))


def job(kind, seed, hidden, train=100, held=30, dropouts=(0.0, 0.0), **schedule):
    """The arguments of an engine."""
    make_head, outputs, own = HEADS[kind]
    rng, widths = np.random.default_rng(seed), (FEATURES, *hidden, outputs)
    network = Network(widths, fan_in_uniform(widths, rng), rng.normal(size=own), *dropouts)
    usual = {"epochs": 9, "patience": 9, "batch_size": 70, "learning_rate": 0.001}
    parts = rows(train, rng), rows(held, rng) if held else None
    return network, make_head(1.0 + seed), *parts, Schedule(**usual | schedule), 2**32 - 500 - seed


def assert_a_group_steps_as_each_network_would_alone(kind, device, epochs, **sizes):
    """Networks of other shapes, rates, rows and seeds, each beside the compiled engine."""
    from regbench.models.engine.gpu.fit import Fit
    from regbench.models.engine.gpu.group import Group

    shared = sizes | ({"optimiser": "sgd"} if kind == "frozen sime" else {})
    jobs = [
        job(kind, 0, (70, 9), dropouts=(0.3, 0.0), **shared),
        job(kind, 1, (20,), dropouts=(0.1, 0.2), learning_rate=0.003, l2=0.01, **shared),
        job(kind, 2, (), **shared),
    ]
    fits, alone = [Fit(*each, device) for each in jobs], [CompiledEngine(*each) for each in jobs]
    group = Group(fits)
    for epoch in range(epochs):
        if epoch == epochs - 1:  # The last epoch shows that a new group takes over all the state.
            group = Group(fits)
        group.run_epoch()
        assert not group.report()
        for fit, engine, order in zip(fits, alone, group.order.numpy(force=True), strict=True):
            assert sorted(order) == list(range(len(order)))
            for start in range(0, len(order), fit.schedule.batch_size):
                engine.step(order[start : start + fit.schedule.batch_size])
            error = engine.validation_error() / len(fit.validation)
            np.testing.assert_allclose(fit.errors[epoch], error, rtol=1e-3)
    for fit, engine in zip(fits, alone, strict=True):
        ours, theirs = unpack(fit.state[0].numpy(force=True), fit.start), engine.network()
        moved = np.abs(theirs.weights - fit.start.weights).max()
        assert moved > 1e-5
        np.testing.assert_allclose(ours.weights, theirs.weights, atol=0.02 * moved)
        np.testing.assert_allclose(ours.head, theirs.head, atol=0.02 * moved)


def trained_together(jobs, device):
    from regbench.models.engine.gpu.fit import Fit
    from regbench.models.engine.gpu.training import train

    fits = [Fit(*each, device) for each in jobs]
    together.run(train, fits, len(fits), len(fits))
    return fits


def assert_each_fit_stops_by_itself_at_its_best_epoch(device):
    small = {"train": 20, "held": 10, "learning_rate": 0.5}
    jobs = [
        job("squared error", 0, (8,), epochs=40, patience=0, **small),
        job("squared error", 1, (8,), epochs=40, patience=2, **small),
        job("squared error", 2, (8,), epochs=2, **small),
        job("squared error", 3, (8,), epochs=3, **small | {"held": 0}),
    ]
    *validated, refit = trained_together(jobs, device)
    for fit, (_, _, _, (X, y), schedule, _) in zip(validated, jobs, strict=False):
        assert fit.best_epoch == np.argmin(fit.errors) + 1
        assert len(fit.errors) == min(schedule.epochs, fit.best_epoch + schedule.patience + 1) < 40
        error = np.mean((fit.best_network()(X)[:, 0] - y) ** 2)
        np.testing.assert_allclose(error, min(fit.errors), rtol=1e-4)
    assert (refit.best_epoch, refit.errors) == (3, [])
    [alone] = trained_together(jobs[1:2], device)
    np.testing.assert_allclose(alone.errors, validated[1].errors, rtol=1e-4)


def assert_the_sparse_dc_follows_the_dense(device, count, features, iterations):
    from regbench.models.clusterwise.dc import gpu

    rng = np.random.default_rng(0)
    X = rng.normal(size=(features, count))
    x, y = (torch.tensor(v - v.mean(-1, keepdims=True)) for v in (X, np.abs(X[0]) - X[1] ** 2 / 2))
    new = torch.tensor(rng.normal(size=(features, 70)))
    dense = admm.iterate(*neighbours_together(x, y), 1.0, 0.01, compiled=True)
    with cuda.on_stream(cuda.new_stream(torch.device(device))):
        sparse = gpu.iterate_sparse(x.to(device), y.to(device), 1.0, 0.01)
        ours, theirs = (next(islice(each, iterations - 1, None)) for each in (sparse, dense))
        predicted = gpu.quick_difference(ours, new.to(device)).cpu()
        np.testing.assert_allclose(predicted, ours.difference(new.to(device)).cpu(), atol=1e-4)
    # Until the twentieth iteration every pair is scanned each time, so only rounding differs.
    tolerance = 1e-4 if iterations < 20 else 0.02
    np.testing.assert_allclose(predicted, theirs.difference(new), atol=tolerance)


def check_in_the_interpreter():
    from regbench.models.clusterwise.dc import gpu_kernels
    from regbench.models.engine.gpu import kernels

    kernels.PRECISION = gpu_kernels._QUICK = "ieee"  # The interpreter has no bfloat16.
    for kind in "codebook", "frozen sime":
        assert_a_group_steps_as_each_network_would_alone(kind, "cpu", epochs=2)
    assert_each_fit_stops_by_itself_at_its_best_epoch("cpu")
    assert_the_sparse_dc_follows_the_dense("cpu", count=70, features=2, iterations=4)


if __name__ == "__main__":
    check_in_the_interpreter()
