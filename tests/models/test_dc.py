from itertools import islice
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import torch
from scipy.optimize import LinearConstraint, minimize
from sklearn.base import clone

from regbench.core.errors import ModelError
from regbench.models import DCRegressor
from regbench.models.clusterwise.dc import constraints
from regbench.models.clusterwise.dc.admm import Planes, iterate


def centred_rows(rows, features):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, features))
    y = np.sin(2 * X[:, 0]) + X[:, 0] * X[:, -1] + 0.1 * rng.normal(size=rows)
    return X - X.mean(axis=0), y - y.mean()


def planes_after(iterations, X, y, penalty, rho, compiled=True):
    iterates = iterate(torch.tensor(X.T.copy()), torch.tensor(y), penalty, rho, compiled)
    return next(islice(iterates, iterations - 1, None))


def test_it_reaches_the_optimum_of_the_quadratic_programme():
    n, penalty = 9, 0.3
    X = np.linspace(-2, 2, n)[:, None]  # Rows that nearly coincide would take far more iterations.
    y = np.sin(2 * X[:, 0]) + X[:, 0] ** 2 + 0.1 * np.random.default_rng(0).normal(size=n)
    y -= y.mean()

    def slack(unknowns):
        f, a, limit = np.split(unknowns.reshape(2, -1), [n, 2 * n], axis=1)
        below = f[:, None] - f[..., None] - a[..., None] * (X.T - X)
        return np.concatenate([below[:, ~np.eye(n, dtype=bool)], limit - a, limit + a], None)

    def objective(unknowns):
        one, other = unknowns.reshape(2, -1)
        return np.sum((one[:n] - other[:n] - y) ** 2) + penalty * (one[-1] + other[-1])

    feasible = LinearConstraint(np.array([slack(each) for each in np.eye(4 * n + 2)]).T, lb=0)
    best = minimize(objective, np.zeros(4 * n + 2), constraints=feasible, tol=1e-12)
    one, other = best.x.reshape(2, -1)
    planes = planes_after(1500, X, y, penalty, rho=0.3)
    fitted = planes.difference(torch.tensor(X.T))
    np.testing.assert_allclose(fitted, one[:n] - other[:n], atol=2e-3)
    assert np.abs(fitted.numpy() - y).max() > 0.05, "the penalty should bite"


def test_the_parts_are_convex_and_their_difference_is_the_prediction_and_is_not():
    X, y = centred_rows(120, 2)
    model = DCRegressor(iterations=200, validation_fraction=0).fit(X, y)
    planes = Planes(torch.tensor(model.offsets_), torch.tensor(model.slopes_))
    one, other, middle = (
        planes.parts(torch.tensor(model.scaler_.features(points).T)).numpy()
        for points in (X, X[::-1], (X + X[::-1]) / 2)
    )
    sag = (one + other) / 2 - middle
    assert sag.min() > -1e-12
    assert (sag[0] - sag[1]).min() < -0.1 < 0.1 < (sag[0] - sag[1]).max()
    np.testing.assert_allclose(model.predict(X), model.scaler_.original(one[0] - one[1]))
    assert model.score(X, y) > 0.95


@pytest.mark.parametrize(("rows", "features", "penalty"), [(7, 1, 100), (70, 5, 0.1)])
def test_the_compiled_steps_match_the_plain_ones(rows, features, penalty, monkeypatch):
    monkeypatch.setattr(constraints, "block_rows", lambda *_: 16)
    problem = (*centred_rows(rows, features), penalty, 0.01)
    compiled, plain = (planes_after(40, *problem, compiled=each) for each in (True, False))
    torch.testing.assert_close(compiled, plain, rtol=0, atol=1e-4)


def test_an_iteration_leaves_no_tensor_on_another_device():
    x = torch.empty(3, 20, dtype=torch.float64, device="meta")
    _, planes = islice(iterate(x, x[0], 1.0, 0.01, compiled=False), 2)
    assert planes.difference(x).is_meta


def test_the_best_iterate_is_kept_and_a_refit_stops_there():
    X, y = centred_rows(120, 3)
    y += np.random.default_rng(1).normal(size=120)
    model = DCRegressor(penalty=0.01, patience=100).fit(X[:60], y[:60], X[60:], y[60:])
    again = clone(model).set_params(**model.refit_settings()).fit(X[:60], y[:60])
    np.testing.assert_array_equal(again.predict(X), model.predict(X))
    later = again.set_params(iterations=model.best_iteration_ + 100).fit(X[:60], y[:60])
    assert later.score(X[60:], y[60:]) < model.score(X[60:], y[60:])


def test_rows_beyond_the_memory_are_refused_with_a_cap_that_works(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=25_000))
    X, y = centred_rows(100, 2)
    with pytest.raises(ModelError, match=r"on 80 rows needs .* max_rows=50 "):
        DCRegressor().fit(X, y)
    assert DCRegressor(iterations=5, max_rows=50).fit(X, y).slopes_.shape == (2, 2, 50)
