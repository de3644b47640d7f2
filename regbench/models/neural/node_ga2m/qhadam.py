"""Quasi-hyperbolic Adam (Ma and Yarats, ICLR 2019), with NODE's constants."""

from collections.abc import Sequence

import torch
from torch import Tensor

_DECAY, _SQUARE_DECAY = 0.95, 0.998
_MOMENTUM_SHARE = 0.7


class QHAdam:
    """Adam whose numerator mixes the momentum with the current gradient."""

    def __init__(self, parameters: Sequence[Tensor]) -> None:
        self._state = [
            (each.requires_grad_(), torch.zeros_like(each), torch.zeros_like(each))
            for each in parameters
        ]
        self._steps = 0

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Move the parameters that have a gradient, and clear it."""
        self._steps += 1
        for parameter, momentum, square in self._state:
            if (gradient := parameter.grad) is None:
                continue
            momentum.lerp_(gradient, self._newest_share(_DECAY))
            square.lerp_(gradient.square(), self._newest_share(_SQUARE_DECAY))
            direction = gradient.lerp(momentum, _MOMENTUM_SHARE)
            parameter.addcdiv_(direction, square.sqrt().add_(1e-8), value=-rate)
            parameter.grad = None

    def _newest_share(self, decay: float) -> float:
        """The weight of the newest term in a moving average that is corrected for its bias."""
        return (1 - decay) / (1 - decay**self._steps)
