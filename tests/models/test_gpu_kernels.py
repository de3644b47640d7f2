"""The GPU kernels, in Triton's interpreter. `tests/test_gpu.py` has the same checks on a GPU."""

import os
import sys

import gpu_kernel_checks as checks
import numpy as np
import pytest
import torch

from regbench.models.clusterwise.sime_head import SIMEHead
from regbench.models.engine.gpu.heads import Heads

needs_triton = pytest.mark.skipif(sys.platform != "linux", reason="Triton runs only on Linux")


@pytest.fixture
def interpreter(monkeypatch):
    """Triton decides whether to compile a kernel when its module is imported."""
    if torch.cuda.is_available():
        pytest.skip("the kernels are compiled here")
    monkeypatch.setitem(os.environ, "TRITON_INTERPRET", "1")
    from regbench.models.clusterwise.dc import gpu_kernels
    from regbench.models.engine.gpu import kernels

    for module, name in (kernels, "PRECISION"), (gpu_kernels, "_QUICK"):
        monkeypatch.setattr(module, name, "ieee")  # The interpreter has no bfloat16.


@needs_triton
@pytest.mark.parametrize("kind", ["codebook", "frozen sime"])
def test_a_group_steps_as_each_network_would_alone(interpreter, kind):
    checks.assert_a_group_steps_as_each_network_would_alone(kind, "cpu", epochs=2)


@needs_triton
def test_each_fit_stops_by_itself_at_its_best_epoch(interpreter):
    checks.assert_each_fit_stops_by_itself_at_its_best_epoch("cpu")


@needs_triton
def test_the_sparse_dc_follows_the_dense(interpreter):
    checks.assert_the_sparse_dc_follows_the_dense("cpu", count=70, features=2, iterations=4)


def test_heads_with_other_weights_and_noise_each_get_their_own_gradient():
    weights = [(0.1, 10.0, 1.0), (10.0, 0.5, 0.0)]
    generator = torch.Generator().manual_seed(0)
    shapes = (2, 30, 41), (2, 30, 5), (2, 40, 4), (2, 3 * 30)
    outputs, batch, own, noise = (torch.randn(shape, generator=generator) for shape in shapes)
    heads = Heads([SIMEHead(checks.unused_noise, *each) for each in weights], torch.device("cpu"))
    together = heads.gradients(outputs, batch, own, noise)
    for member, each in enumerate(weights):
        inputs = [tensor[member].clone().requires_grad_() for tensor in (outputs, own)]
        head = SIMEHead(noise[member].reshape, *each)
        loss = head.torch_loss(inputs[0], batch[member, :, :-1], batch[member, :, -1], inputs[1])
        for ours, theirs in zip(together, torch.autograd.grad(loss, inputs), strict=True):
            np.testing.assert_allclose(ours[member], theirs, rtol=1e-3, atol=1e-5)
