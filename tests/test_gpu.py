"""Every model with a GPU path, on a real GPU. `make gpu-check` runs this."""

import os

import pytest
import torch

import regbench
from regbench.models.registry import registered

DEVICE = os.environ.get("GPU_CHECK_DEVICE", "cuda")
"""`cpu` rehearses the tests where there is no GPU."""
MODELS = sorted(name for name, spec in registered().items() if spec.gpu and not spec.extra)
FOLDS = 4

pytestmark = pytest.mark.skipif(
    DEVICE != "cpu" and not torch.cuda.is_available(), reason="needs a CUDA GPU"
)


def absent_library(name):
    try:
        registered()[name].load()
    except ModuleNotFoundError as error:
        return error.name
    return None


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
    if library := absent_library(name):
        pytest.skip(f"{name} needs {library}, which is not installed")
    cpu, gpu = (scores[scores.model == name] for scores in runs)
    assert cpu.fold.nunique() == gpu.fold.nunique() == FOLDS
    assert all(used.startswith(DEVICE) for used in gpu.device)
    assert gpu.rmse.mean() == pytest.approx(cpu.rmse.mean(), rel=0.2)
