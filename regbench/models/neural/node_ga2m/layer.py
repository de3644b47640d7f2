"""One layer of soft oblivious trees of depth 3. Rows run along the last axis throughout."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from regbench.models.neural.node_ga2m import kernels

LEVEL_INPUTS = [0, 1, 0]
"""Which of a tree's two inputs each level reads."""

THRESHOLDS, LOG_SCALES, LEAVES = slice(0, 3), slice(3, 6), slice(6, 14)
"""Where a tree's row of parameters keeps its thresholds, log scales and leaves."""


class Wiring(NamedTuple):
    """The weights that make each tree's two inputs."""

    selectors: Tensor
    """The weights of the features, as (trees, 2, features)."""
    mixing: Tensor
    """The weights of earlier layers' outputs, alike for both inputs, as (trees, earlier trees)."""

    def level_values(self, x: Tensor, earlier: Tensor) -> Tensor:
        """What each level compares with its threshold: (trees, 3, rows)."""
        return (self.selectors @ x + (self.mixing @ earlier)[:, None])[:, LEVEL_INPUTS]


def layer_outputs(
    x: Tensor, earlier: Tensor, wiring: Wiring, trees: Tensor, used: Tensor
) -> Tensor:
    """The trees' outputs, (trees, rows). A tree that is not `used` gives zero."""
    if x.is_cpu and x.dtype == torch.float32:
        return _CompiledLayer.apply(x, earlier, *wiring, trees, used)  # type: ignore[no-any-return,no-untyped-call]
    offsets = wiring.level_values(x, earlier) - trees[:, THRESHOLDS, None]
    right = entmoid(offsets * torch.exp(-trees[:, LOG_SCALES, None]))
    subtrees = trees[:, LEAVES, None]
    for level in (2, 1, 0):
        subtrees = torch.lerp(subtrees[:, 0::2], subtrees[:, 1::2], right[:, level, None])
    return subtrees[:, 0] * used[:, None]


def entmoid(z: Tensor) -> Tensor:
    """The first entry of entmax15(z, 0): a sigmoid that reaches 0 and 1 at -2 and 2."""
    z = z.clamp(-2, 2)
    return 0.5 + z * torch.sqrt(8 - z * z) / 8


def entmax15(logits: Tensor) -> Tensor:
    """A sparse softmax over the last axis: (logits / 2 - theta)+ squared, summing to 1."""
    z = (logits - logits.detach().amax(-1, keepdim=True)) / 2
    support = z >= _least_in_support(z.detach())
    size = support.sum(-1, keepdim=True)
    centred = (z - (z * support).sum(-1, keepdim=True) / size) * support
    lift = torch.sqrt((1 - centred.square().sum(-1, keepdim=True)) / size)
    return ((centred + lift) * support).square()


def _least_in_support(z: Tensor) -> Tensor:
    """The lowest entry such that a theta at its level leaves the others summing to under 1."""
    ordered = z.sort(descending=True).values
    rank = torch.ones_like(z).cumsum(-1)
    mass = ordered.square().cumsum(-1) - ordered * (2 * ordered.cumsum(-1) - rank * ordered)
    return ordered.gather(-1, (mass < 1).sum(-1, keepdim=True).clamp(min=1) - 1)


class _CompiledLayer(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *tensors: Tensor) -> Tensor:
        ctx.arrays = [each.detach().contiguous().numpy() for each in tensors]
        return torch.from_numpy(kernels.forward(*ctx.arrays))

    @staticmethod
    def backward(ctx: Any, *d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        d_output, rewiring = d_outputs[0].contiguous().numpy(), ctx.needs_input_grad[2]
        arguments: list[Any] = [*ctx.arrays, d_output, rewiring]
        gradients = kernels.backward(*arguments)
        return None, *map(torch.from_numpy, gradients), None
