import numpy as np
import pytest
import torch
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from regbench.models.probabilistic import gp_inference
from regbench.models.probabilistic.gp import GaussianProcess
from regbench.models.probabilistic.gp_inference import JITTER, Exact, Kernel, Sparse


def rows(count, seed):
    """The third feature is irrelevant."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, 3))
    return X, np.sin(2 * X[:, 0]) + np.cos(X[:, 1]) + 0.2 * rng.normal(size=count)


def plain_loss(logs, X, y, Z=None):
    """From the definitions, with whole matrices."""
    lengths, signal, noise = logs[:-2].exp(), logs[-2].exp(), logs[-1].exp()

    def k(A, B):
        return signal * torch.exp(-0.5 * ((A[:, None] - B) / lengths).square().sum(-1))

    def eye(like):
        return torch.eye(len(like), dtype=torch.float64)

    if Z is None:
        covariance, left_out = k(X, X) + JITTER * eye(X), 0
    else:
        covariance = k(X, Z) @ torch.linalg.solve(k(Z, Z) + JITTER * eye(Z), k(Z, X))
        left_out = (k(X, X) - covariance).trace()
    covariance = covariance + noise * eye(X)
    return (y @ torch.linalg.solve(covariance, y) + covariance.logdet() + left_out / noise) / 2


@pytest.mark.parametrize("inference", [Exact, Sparse])
def test_loss_and_gradient_match_autograd(inference, monkeypatch):
    monkeypatch.setattr(gp_inference, "BLOCK_ROWS", 16)
    X, y = map(torch.tensor, rows(60, seed=0))
    tensors = (X, y) if inference is Exact else (X, y, X[:12])
    logs = torch.tensor([0.1, 0.5, 1.0, 0.3, -2.0], dtype=torch.float64, requires_grad=True)
    expected = plain_loss(logs, *tensors)
    expected.backward()
    ours = inference(*tensors, Kernel.from_logs(logs.detach()))
    torch.testing.assert_close(ours.loss, expected.detach())
    torch.testing.assert_close(ours.gradient(), logs.grad)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_exact_process_agrees_with_scikit_learns():
    (X, y), (X_new, _) = rows(120, seed=0), rows(50, seed=1)
    # The likelihood is nearly flat in an irrelevant feature's length, so optimisers stop apart.
    X, X_new = X[:, :2], X_new[:, :2]
    kernel = ConstantKernel() * RBF([1.0] * 2) + WhiteKernel(0.1)
    library = GaussianProcessRegressor(kernel, normalize_y=True).fit(X, y)
    ours = GaussianProcess().fit(X, y)
    np.testing.assert_allclose(
        ours.predict(X_new, return_std=True), library.predict(X_new, return_std=True), atol=2e-3
    )


@pytest.mark.parametrize(("points", "tolerance"), [(300, 0.005), (60, 0.05)])
def test_inducing_points_approach_the_exact_process(points, tolerance):
    (X, y), (X_new, _) = rows(300, seed=0), rows(100, seed=1)
    X_new = X_new.clip(-2, 2)
    exact = GaussianProcess().fit(X, y)
    sparse = GaussianProcess(max_exact_rows=299, inducing_points=points, random_state=0).fit(X, y)
    assert len(sparse.points_) == points
    np.testing.assert_allclose(
        sparse.predict(X_new, return_std=True),
        exact.predict(X_new, return_std=True),
        atol=tolerance,
    )


@pytest.mark.parametrize("max_exact_rows", [200, 10], ids=["exact", "sparse"])
def test_repeated_rows_without_noise_are_interpolated(max_exact_rows):
    X = np.tile(rows(30, seed=0)[0], (4, 1))
    y = X @ [1.0, -2.0, 0.0]
    model = GaussianProcess(max_exact_rows=max_exact_rows, random_state=0).fit(X, y)
    np.testing.assert_allclose(model.predict(X), y, atol=1e-2)


@pytest.mark.parametrize("max_exact_rows", [200, 10], ids=["exact", "sparse"])
def test_no_tensor_is_made_on_the_default_device(max_exact_rows):
    X, y = rows(40, seed=0)
    model = GaussianProcess(max_exact_rows=max_exact_rows, inducing_points=10, random_state=0)
    expected = model.fit(X, y).predict(X)
    with torch.device("meta"):  # A tensor made there holds no values.
        np.testing.assert_array_equal(model.fit(X, y).predict(X), expected)


def test_no_length_scale_falls_below_the_floor():
    X = np.linspace(-2, 2, 150)[:, None]
    y = np.sin(4 * X[:, 0])
    free, floored = (GaussianProcess(min_length=floor).fit(X, y) for floor in (0.01, 1.0))
    assert np.exp(free.log_kernel_[0]) < 0.9
    assert np.exp(floored.log_kernel_[0]) >= 1 - 1e-9
