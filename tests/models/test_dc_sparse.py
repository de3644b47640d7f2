"""The sparse form, against the dense one in plain PyTorch."""

from itertools import islice

import numpy as np
import pytest
import torch

from regbench.models import DCRegressor
from regbench.models.clusterwise.dc import duals, pairs, steps
from regbench.models.clusterwise.dc.admm import Planes, iterate
from regbench.models.clusterwise.dc.constraints import SlopeBounds
from regbench.models.clusterwise.dc.sparse import iterate_sparse, quick_difference


def rows_of(count, features, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, features))
    y = np.sin(2 * X[:, 0]) + X[:, 0] * X[:, -1] + 0.1 * rng.normal(size=count)
    return X - X.mean(axis=0), y - y.mean()


def assert_same_iterates(count, features, iterations, before_each=lambda iteration: None):
    X, y = rows_of(count, features)
    problem = torch.tensor(X.T.copy()), torch.tensor(y), 1.0, 0.01
    points = torch.tensor(rows_of(50, features, seed=1)[0].T)
    both = zip(iterate_sparse(*problem), iterate(*problem, compiled=False), strict=True)
    for iteration, (sparse, dense) in enumerate(islice(both, iterations)):
        torch.testing.assert_close(sparse.parts(points), dense.parts(points), rtol=0, atol=5e-4)
        before_each(iteration)


@pytest.fixture
def set_sizes(monkeypatch):
    """The working set's share of all pairs, at each sparse step of a part."""
    shares, advance = [], pairs.advance

    def counted(working, planes, *rest):
        shares.append(len(working.duals) / len(planes) ** 2)
        advance(working, planes, *rest)

    monkeypatch.setattr(pairs, "advance", counted)
    return shares


# Rows fill their last word and panel or do not, and planes take one vector or several.
@pytest.mark.parametrize(("count", "features"), [(128, 1), (192, 6), (131, 7), (500, 33)])
def test_a_scan_at_every_iteration_gives_the_dense_iterates(
    count, features, set_sizes, monkeypatch
):
    monkeypatch.setattr(duals, "scan_interval", lambda _: 1)
    monkeypatch.setattr(duals, "SPARSE_SHARE", 2)
    monkeypatch.setattr(duals, "DENSE_SHARE", 2)
    assert_same_iterates(count, features, iterations=100)
    assert len(set_sizes) > 150


def test_a_working_set_that_grows_too_large_is_given_up_and_no_dual_is_lost(set_sizes, monkeypatch):
    monkeypatch.setattr(duals, "scan_interval", lambda _: 1)
    sparse_steps = []

    def watch_all_pairs_for_a_while(iteration):
        monkeypatch.setattr(duals, "MARGIN", 1e9 if 50 <= iteration < 60 else 1e-3)
        sparse_steps.append(len(set_sizes))

    assert_same_iterates(200, 3, 80, watch_all_pairs_for_a_while)
    assert 0 < sparse_steps[50] == sparse_steps[60] < sparse_steps[-1]


def test_rare_scans_stay_close_to_the_dense_fit_on_a_few_of_the_pairs(set_sizes):
    X, y = rows_of(1000, 3)
    settings = {"iterations": 600, "validation_fraction": 0}
    sparse, dense = (
        DCRegressor(duals=form, **settings).fit(X[:500], y[:500]).predict(X[500:])
        for form in ("sparse", "dense")
    )
    assert np.linalg.norm(sparse - dense) < 0.1 * np.linalg.norm(dense - y[500:])
    assert max(set_sizes[-2:]) < 0.05


def test_the_dense_form_keeps_no_working_set(set_sizes):
    DCRegressor(duals="dense", iterations=100).fit(*rows_of(300, 2))
    assert not set_sizes


@pytest.mark.parametrize("guess", [-5.0, 0.0, 1.0, 1e6])
@pytest.mark.parametrize("price", [0.01, 1000.0])
def test_the_slopes_bounds_do_not_depend_on_where_their_search_starts(guess, price):
    plain = SlopeBounds(torch.zeros(2, 30, dtype=torch.float64), price, compiled=False)
    gamma, eta = np.zeros((2, 4, 30))
    for slopes in np.random.default_rng(0).normal(size=(5, 2, 2, 30)):
        pull = np.zeros((4, 30))
        steps.add_bounds(slopes.reshape(4, 30), gamma, eta, np.full(4, guess), price, pull)
        np.testing.assert_allclose(
            pull, plain.update(torch.tensor(slopes)).flatten(0, 1), atol=1e-9
        )


@pytest.mark.parametrize(("count", "points"), [(2, 1), (505, 130)])
def test_the_quick_prediction_is_the_plain_one(count, points):
    rng = np.random.default_rng(0)
    offsets, slopes, x = (
        torch.tensor(rng.normal(size=shape)) for shape in [(2, count), (2, 5, count), (5, points)]
    )
    planes = Planes(offsets - 20, slopes)
    torch.testing.assert_close(quick_difference(planes, x), planes.difference(x), rtol=0, atol=1e-4)
