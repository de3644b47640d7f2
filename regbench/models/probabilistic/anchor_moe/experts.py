"""The experts: networks of two hidden layers, each evaluated only on the rows routed to it."""

from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn

from regbench.models.probabilistic.anchor_moe.architecture import Architecture
from regbench.models.probabilistic.anchor_moe.weights import weight, xavier

_through_relu = torch.ops.aten.threshold_backward.grad_input


class Expert(nn.Module):
    """One expert. Hidden layers are stored as (inputs, outputs), and the heads transposed.

    BLAS is several times slower on a product whose result has short rows.
    """

    class Pass(NamedTuple):
        outputs: Tensor
        layers: tuple[Tensor, Tensor, Tensor]

    def __init__(self, a: Architecture, generator: Generator) -> None:
        super().__init__()
        self.first = weight(xavier(a.inputs, a.width, generator))
        self.first_bias = weight(torch.zeros(a.width))
        self.second = weight(xavier(a.width, a.width, generator))
        self.second_bias = weight(torch.zeros(a.width))
        self.heads = weight(torch.cat([xavier(a.components, a.width, generator) for _ in a.heads]))
        self.heads_bias = weight(torch.zeros(len(self.heads), 1))

    def forward(self, X: Tensor) -> Pass:
        first = torch.addmm(self.first_bias, X, self.first).relu_()
        second = torch.addmm(self.second_bias, first, self.second).relu_()
        return self.Pass(torch.addmm(self.heads_bias, self.heads, second.T), (X, first, second))

    def backward(self, saved: Pass, d_outputs: Tensor) -> None:
        """Write the gradients, from as many of the pass's first rows as `d_outputs` has."""
        X, first, second = (layer[: d_outputs.shape[1]] for layer in saved.layers)
        torch.mm(d_outputs, second, out=self.heads.grad)
        torch.sum(d_outputs, 1, keepdim=True, out=self.heads_bias.grad)
        d_second = d_outputs.T.mm(self.heads)
        _through_relu(d_second, second, 0, grad_input=d_second)
        torch.mm(first.T, d_second, out=self.second.grad)
        torch.sum(d_second, 0, out=self.second_bias.grad)
        d_first = d_second.mm(self.second.T)
        _through_relu(d_first, first, 0, grad_input=d_first)
        torch.mm(X.T, d_first, out=self.first.grad)
        torch.sum(d_first, 0, out=self.first_bias.grad)


class Experts(nn.Module):
    """Sorts the (row, active expert) pairs by expert, and each expert's training rows first."""

    class Pass(NamedTuple):
        outputs: Tensor
        """The experts' outputs, as (outputs, active, rows)."""
        order: Tensor
        counts: list[int]
        """The number of each expert's training rows and then of its other rows, in turn."""
        busy: dict[int, Expert.Pass]

    def __init__(self, a: Architecture, generator: Generator) -> None:
        super().__init__()
        self.members = [Expert(a, generator) for _ in range(a.experts)]
        for number, member in enumerate(self.members):
            self.add_module(str(number), member)

    def forward(self, X: Tensor, chosen: Tensor, trained: int) -> Pass:
        """Evaluate the chosen experts. Only the first `trained` rows take part in `backward`."""
        groups = chosen + chosen
        groups[:, trained:] += 1
        order = groups.view(-1).to(torch.int32).argsort(stable=True)
        counts = groups.view(-1).bincount(minlength=2 * len(self.members)).tolist()
        sizes = [sum(pair) for pair in zip(counts[::2], counts[1::2], strict=True)]
        batches = X.index_select(0, order % len(X)).split_with_sizes(sizes)
        busy = {j: each.forward(batches[j]) for j, each in enumerate(self.members) if sizes[j]}
        grouped = torch.cat([each.outputs for each in busy.values()], dim=1)
        outputs = torch.empty_like(grouped).scatter_(1, order.expand_as(grouped), grouped)
        return self.Pass(outputs.view(-1, *chosen.shape), order, counts, busy)

    def backward(self, saved: Pass, d_outputs: Tensor) -> None:
        """Write the gradients. Zero them first: an expert with no training rows keeps its own."""
        d_outputs = d_outputs.flatten(1)
        grouped = d_outputs.gather(1, saved.order.expand_as(d_outputs))
        d_trained = grouped.split_with_sizes(saved.counts, dim=1)[::2]
        # Last first, while its activations are still in the cache.
        for j in reversed(saved.busy):
            if saved.counts[2 * j]:
                self.members[j].backward(saved.busy[j], d_trained[j])
