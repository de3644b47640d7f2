"""The gate and the experts joined into a density, and the loss that trains them."""

from math import log, pi
from typing import NamedTuple

import torch
from torch import Tensor, nn

from regbench.core.mixture import GaussianMixture
from regbench.models.probabilistic.anchor_moe.architecture import Architecture
from regbench.models.probabilistic.anchor_moe.experts import Experts
from regbench.models.probabilistic.anchor_moe.gate import Gate

_FIRST_TEMPERATURE = 3.0
_SMOOTHING = 0.05
_OFFSET_WEIGHT = 3e-3
_NEGLIGIBLE = -40.0
"""The log of a part of a row's density too small to count. Below lie slow subnormal numbers."""


class ScaledRows(NamedTuple):
    """Standardised rows: the training rows, then any validation rows.

    One pass serves both, since a step's weights are those that the step before left to validate.
    """

    X: Tensor
    y: Tensor
    """The targets, measured from the point that the experts' means are added to."""
    trained: int


class Losses(NamedTuple):
    training: float
    """The NLL under smoothed gate weights, plus the four penalties."""
    validation: float
    """The plain NLL; NaN without validation rows."""


class MixtureNetwork(nn.Module):
    """A mixture of `active_experts * components` Normals for each row."""

    class Pass(NamedTuple):
        """What a forward pass keeps. Components are laid out as (components, active, rows)."""

        gate: Gate.Pass
        experts: Experts.Pass
        heads: dict[str, Tensor]
        log_mixing: Tensor
        """The log weights of the components within each expert."""
        means: Tensor
        log_stds: Tensor

    def __init__(self, architecture: Architecture, seed: int) -> None:
        super().__init__()
        self.architecture = architecture
        self.temperature = _FIRST_TEMPERATURE
        generator = torch.Generator().manual_seed(seed)
        self.gate = Gate(architecture, generator)
        self.experts = Experts(architecture, generator)

    def forward(self, X: Tensor, trained: int = 0) -> Pass:
        a = self.architecture
        gate = self.gate.forward(X, self.temperature)
        experts = self.experts.forward(X, gate.chosen, trained)
        heads = dict(zip(a.heads, experts.outputs.chunk(len(a.heads)), strict=True))
        log_stds = heads["log_stds"].clamp(log(a.min_std), log(a.max_std))
        means = heads["means"] if "means" in heads else torch.zeros_like(log_stds)
        log_mixing = heads["logits"].log_softmax(0) if "logits" in heads else X.new_zeros(())
        return self.Pass(gate, experts, heads, log_mixing, means, log_stds)

    @torch.inference_mode()
    def mixture(self, X: Tensor) -> GaussianMixture:
        saved = self.forward(X)
        parts = saved.gate.weights * saved.log_mixing.exp(), saved.means, saved.log_stds.exp()
        return GaussianMixture(*(part.reshape(-1, len(X)).T.cpu().numpy() for part in parts))

    @torch.inference_mode()
    def backpropagate(self, batch: ScaledRows, entropy_weight: float) -> Losses:
        """Write the training loss's gradients, which must be zero on entry."""
        a, trained = self.architecture, batch.trained
        saved = self.forward(batch.X, trained)
        shares = torch.zeros_like(batch.y)
        shares[:trained] = 1 / trained

        kept = saved.gate.weights.clone()
        kept[:, :trained] *= 1 - _SMOOTHING
        smoothed = kept.clamp(min=torch.finfo(kept.dtype).tiny)
        smoothed[:, :trained] += _SMOOTHING / a.active_experts

        stds = saved.log_stds.exp()
        z = (batch.y - saved.means).div_(stds)
        squares = z * z
        terms = (smoothed.log() + saved.log_mixing - saved.log_stds).sub_(squares, alpha=0.5)
        log_density, posterior = _normalise(terms)

        d_terms = posterior.mul_(-shares)
        d_smoothed = d_terms.sum(0)
        unclamped = saved.log_stds == saved.heads["log_stds"]
        d_heads = {
            "logits": d_terms.addcmul(saved.log_mixing.exp(), d_smoothed, value=-1),
            "means": (d_terms * z).div_(stds),
            "log_stds": (d_terms * squares).sub_(d_terms).mul_(unclamped),
        }
        penalty = self.gate.backward(
            saved.gate, d_smoothed * kept / smoothed, shares, entropy_weight
        )
        if a.coupling == "delta":
            # A mean over all the experts, in which the inactive ones count as zero.
            weight = _OFFSET_WEIGHT / (a.experts * a.components)
            offsets = saved.means * shares
            d_heads["means"].add_(offsets, alpha=2 * weight)
            penalty += weight * float(offsets.mul_(saved.means).sum())
        self.experts.backward(saved.experts, torch.cat([d_heads[head] for head in a.heads]))

        nll = 0.5 * log(2 * pi) - log_density
        return Losses(float(nll[:trained].mean()) + penalty, float(nll[trained:].mean()))


def _normalise(terms: Tensor) -> tuple[Tensor, Tensor]:
    """Each row's log-sum-exp over all its components, and their softmax."""
    peak = terms.amax((0, 1))
    parts = (terms - peak).clamp_(min=_NEGLIGIBLE).exp_()
    total = parts.sum((0, 1))
    return total.log() + peak, parts.div_(total)


Network = MixtureNetwork
"""The class's name in the estimators that users have pickled."""
