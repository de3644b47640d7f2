"""Applies many heads of one kind at once, by mapping their PyTorch form over the networks."""

from collections.abc import Hashable, Sequence

import torch
from torch import Tensor

from regbench.models.engine.network import Head


def kind_of(head: Head) -> Hashable:
    """Return what heads must share to be applied at once. Their numbers may differ."""
    switches = [bool(value) for value in vars(head).values() if not _is_number(value)]
    return type(head), *switches


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


class Heads:
    """Heads of one kind. Every tensor has the networks along its first axis."""

    def __init__(self, heads: Sequence[Head], device: torch.device) -> None:
        self._first = heads[0]
        self._numbers = {
            name: torch.tensor([float(vars(head)[name]) for head in heads], device=device)
            for name, value in vars(self._first).items()
            if _is_number(value)
        }
        self.needs_noise = vars(self._first).get("noise") is not None

    def gradients(
        self, outputs: Tensor, batch: Tensor, own: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor | None]:
        """Return the gradients of the outputs and, if the loss has one, of the own parameters."""

        def loss(
            numbers: dict[str, Tensor], outputs: Tensor, batch: Tensor, own: Tensor, noise: Tensor
        ) -> Tensor:
            draws = {"noise": lambda shape: noise.view(shape)} if self.needs_noise else {}
            head = self._with(**numbers, **draws)
            return head.torch_loss(outputs, batch[:, :-1], batch[:, -1], own)

        with torch.enable_grad():
            outputs, own = (each.detach().requires_grad_() for each in (outputs, own))
            losses = torch.vmap(loss)(self._numbers, outputs, batch, own, noise)
            slopes = torch.autograd.grad(losses.sum(), [outputs, own], allow_unused=True)
        return slopes[0], slopes[1]

    def errors(self, outputs: Tensor, batch: Tensor, own: Tensor) -> Tensor:
        """Return each network's validation error, summed over the rows."""

        def error(
            numbers: dict[str, Tensor], outputs: Tensor, batch: Tensor, own: Tensor
        ) -> Tensor:
            return self._with(**numbers).torch_error(outputs, batch[:, :-1], batch[:, -1], own)

        errors: Tensor = torch.vmap(error)(self._numbers, outputs, batch, own)
        return errors

    def _with(self, **fields: object) -> Head:
        return type(self._first)(**vars(self._first) | fields)
