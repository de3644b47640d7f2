"""Every model with a GPU path, on a real GPU. `make gpu-check` runs this."""

import os
import pickle
import subprocess
import sys

import gpu_kernel_checks as checks
import numpy as np
import pytest
import torch
from sklearn.datasets import make_friedman1

import regbench
from regbench.models.spec import TRAINER
from regbench.models.specs import registered

DEVICE = os.environ.get("GPU_CHECK_DEVICE", "cuda")
"""`cpu` rehearses the tests where there is no GPU."""
MODELS = sorted(name for name, spec in registered().items() if spec.gpu and not spec.extra)
BOOSTERS = ["catboost", "xgboost"]
FOLDS = 4
X, Y = make_friedman1(600, noise=1.0, random_state=0)
SHORT = {
    "epochs": 5,
    "learning_rate": 0.01,
    "n_estimators": 30,
    "anchor_stages": 20,
    "member_limit": 3,
    "iterations": 50,
    "duals": "dense",
    "max_iter": 5,
    "trees": 20,
    "warmup_steps": 1,
    "snapshot_steps": 1,
    "diversity": 1.0,
    "engine": "torch",
    "random_state": 0,
}
"""Enough to move the weights, and too little for rounding to grow."""
ROUNDING = 0.005
"""In deviations of the target. On a CPU, inputs disturbed in float32's last digits move the median
forecast by under 0.001 (ten seeds), and other random draws by about 0.05 or more."""

pytestmark = pytest.mark.skipif(
    DEVICE != "cpu" and not torch.cuda.is_available(), reason="needs a CUDA GPU"
)
on_a_real_gpu = pytest.mark.skipif(DEVICE == "cpu", reason="needs compiled kernels")


def absent_library(name):
    try:
        registered()[name].load()
    except ModuleNotFoundError as error:
        return error.name
    return None


def require_library(name):
    if library := absent_library(name):
        pytest.skip(f"{name} needs {library}, which is not installed")


def fit(name, device, **settings):
    require_library(name)
    spec = registered()[name]
    short = {key: value for key, value in SHORT.items() if key in spec.setting_names}
    return spec.load()(**short | settings, device=device).fit(X[:500], Y[:500])


def assert_the_devices_agree(name, **settings):
    """By the median, since rounding can send a single row to another rule or expert."""
    cpu, gpu = (fit(name, device, **settings).predict(X[500:]) for device in ("cpu", DEVICE))
    assert np.median(np.abs(gpu - cpu)) < ROUNDING * Y.std()


@pytest.mark.parametrize("name", [name for name in MODELS if name not in BOOSTERS])
def test_with_the_same_draws_the_devices_differ_only_in_rounding(name):
    """The trainer's dropout is the one thing that a GPU draws for itself."""
    spec = registered()[name]
    draws = spec.stands_on == TRAINER and "dropout" in spec.defaults and name != "concrete-dropout"
    assert_the_devices_agree(name, **({"dropout": 0.0} if draws else {}))


@pytest.mark.parametrize("name", ["cgclr", "dense-moe", "dnn", "mc-dropout"])
def test_the_compiled_engines_agree_where_the_order_of_the_rows_does_not_matter(name):
    assert_the_devices_agree(name, engine="compiled", dropout=0.0, batch_size=500)


def test_the_sparse_gaussian_process_agrees_too():
    assert_the_devices_agree("gp", max_exact_rows=100, inducing_points=50)


@on_a_real_gpu
@pytest.mark.parametrize("kind", checks.HEADS)
def test_a_group_steps_as_each_network_would_alone(kind):
    checks.assert_a_group_steps_as_each_network_would_alone(kind, DEVICE, 4, train=230, held=1100)


@on_a_real_gpu
def test_each_fit_stops_by_itself_at_its_best_epoch():
    checks.assert_each_fit_stops_by_itself_at_its_best_epoch(DEVICE)


@on_a_real_gpu
@pytest.mark.parametrize("sizes", [(70, 3, 6), (1000, 51, 15), (1000, 128, 15), (2500, 8, 300)])
def test_the_sparse_dc_follows_the_dense(sizes):
    checks.assert_the_sparse_dc_follows_the_dense(DEVICE, *sizes)


def test_the_fitted_models_open_where_there_is_no_gpu():
    models = [fit(name, DEVICE) for name in MODELS if not absent_library(name)]
    program = (
        "import pickle, sys; models, X = pickle.load(sys.stdin.buffer); "
        "pickle.dump([model.predict(X) for model in models], sys.stdout.buffer)"
    )
    answer = subprocess.check_output(
        [sys.executable, "-c", program],
        input=pickle.dumps((models, X[500:])),
        env=os.environ | {"CUDA_VISIBLE_DEVICES": ""},
    )
    np.testing.assert_allclose(pickle.loads(answer), [model.predict(X[500:]) for model in models])


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """All the models share a run on each device, since a worker takes seconds to start on a GPU."""
    models = [name for name in MODELS if not absent_library(name)]

    def run(device):
        options = {"budget": "smoke", "folds": FOLDS, "jobs": 1, "device": device}
        try:
            return regbench.run(
                "synthetic", models, results=tmp_path_factory.mktemp("r"), **options
            )
        except regbench.FoldsFailed as failed:  # The run has printed each cause.
            return failed.scores

    return run("cpu"), run(DEVICE)


@pytest.mark.parametrize("name", MODELS)
def test_a_real_gpu_scores_about_as_the_cpu_does(name, runs):
    """Its random draws are others, so the two agree only as two seeds do."""
    require_library(name)
    cpu, gpu = (scores[scores.model == name] for scores in runs)
    assert cpu.fold.nunique() == gpu.fold.nunique() == FOLDS
    assert all(used.startswith(DEVICE) for used in gpu.device)
    assert gpu.rmse.mean() == pytest.approx(cpu.rmse.mean(), rel=0.2)
