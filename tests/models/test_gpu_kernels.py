"""The GPU kernels, in Triton's interpreter. `tests/test_gpu.py` has the same checks on a GPU."""

import os
import subprocess
import sys

import gpu_kernel_checks as checks
import numpy as np
import pytest
import torch

from regbench.models.clusterwise.sime_head import SIMEHead
from regbench.models.engine.gpu.heads import Heads


@pytest.mark.skipif(sys.platform != "linux", reason="Triton runs only on Linux")
def test_the_kernels_agree_with_the_cpus_code():
    """It needs a new process, since Triton decides whether to compile when it is first imported."""
    environment = os.environ | {"TRITON_INTERPRET": "1", "OMP_NUM_THREADS": "1"}
    subprocess.run([sys.executable, checks.__file__], env=environment, check=True)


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
