"""Weights whose gradients are written by hand.

A step is some two hundred small operations, so autograd's bookkeeping would cost nearly as much
as the matrix products. Instead each part's `forward` returns what its `backward` needs, and
`backward` writes every weight's gradient in place.
"""

from math import sqrt

import torch
from torch import Generator, Tensor, nn


def weight(values: Tensor) -> nn.Parameter:
    return nn.Parameter(values, requires_grad=False)


def uniform(bound: float, rows: int, columns: int, generator: Generator) -> Tensor:
    return torch.empty(rows, columns).uniform_(-bound, bound, generator=generator)


def xavier(rows: int, columns: int, generator: Generator) -> Tensor:
    return uniform(sqrt(6 / (rows + columns)), rows, columns, generator)


def flatten(module: nn.Module) -> tuple[Tensor, Tensor]:
    """Make all weights views of one vector and their gradients views of another; return both."""
    weights = list(module.parameters())
    values = nn.utils.parameters_to_vector(weights)
    gradient = torch.zeros_like(values)
    sizes = [each.numel() for each in weights]
    parts = values.split_with_sizes(sizes), gradient.split_with_sizes(sizes)
    for each, own, grad in zip(weights, *parts, strict=True):
        each.data, each.grad = own.view_as(each), grad.view_as(each)
    return values, gradient
