"""The gate, which chooses the experts for a row and weights them.

Rows run along the last axis, so that reductions over experts vectorise. In a `backward`, `d_x` is
the loss's gradient with respect to x, and `shares` holds each row's weight in the loss.
"""

from math import sqrt
from typing import NamedTuple

import torch
from torch import Generator, Tensor, nn

from regbench.models.probabilistic.anchor_moe.architecture import Architecture
from regbench.models.probabilistic.anchor_moe.weights import uniform, weight, xavier

_KEY_SIZE = 64
_LOG_SCALE_RANGE = (-2.5, 1.0)
_WINDOW_FLOOR = 1e-12
_FAR = 120.0
"""A squared distance at which only the floor is left. Beyond it lie slow subnormal numbers."""
_VARIANCE_FLOOR = 1e-5
_SCALE_WEIGHT = 1e-4
_BALANCE_WEIGHT = 1e-3


class Projection(nn.Module):
    """An affine map to the latent code, with an optional LayerNorm."""

    class Pass(NamedTuple):
        latent: Tensor
        X: Tensor
        normalised: tuple[Tensor, Tensor] | None
        """The code before LayerNorm's own gain and shift, and the factor that scaled it."""

    def __init__(self, inputs: int, size: int, layer_norm: bool, generator: Generator) -> None:
        super().__init__()
        self.matrix = weight(xavier(size, inputs, generator))
        self.bias = weight(torch.zeros(size, 1))
        self.layer_norm = layer_norm
        if layer_norm:
            self.gain, self.shift = weight(torch.ones(size, 1)), weight(torch.zeros(size, 1))

    def forward(self, X: Tensor) -> Pass:
        latent = torch.addmm(self.bias, self.matrix, X.T)
        if not self.layer_norm:
            return self.Pass(latent, X, None)
        centred = latent - latent.mean(0)
        factor = (centred.square().mean(0) + _VARIANCE_FLOOR).rsqrt()
        unit = centred * factor
        return self.Pass(self.gain * unit + self.shift, X, (unit, factor))

    def backward(self, saved: Pass, d_latent: Tensor) -> None:
        if saved.normalised:
            unit, factor = saved.normalised
            torch.sum(d_latent * unit, 1, keepdim=True, out=self.gain.grad)
            torch.sum(d_latent, 1, keepdim=True, out=self.shift.grad)
            d_unit = d_latent * self.gain
            d_latent = factor * (d_unit - d_unit.mean(0) - unit * (d_unit * unit).mean(0))
        torch.mm(d_latent, saved.X, out=self.matrix.grad)
        torch.sum(d_latent, 1, keepdim=True, out=self.bias.grad)


class Window(nn.Module):
    """A Gaussian bump in the latent space for each expert."""

    class Pass(NamedTuple):
        log_weights: Tensor
        gaps: Tensor
        """The distance from each centre in units of its scales, as (experts, latent, rows)."""
        log_scales: Tensor
        bumps: Tensor
        floored: Tensor

    def __init__(self, size: int, experts: int, generator: Generator) -> None:
        super().__init__()
        self.centres = weight(torch.randn(experts, size, 1, generator=generator))
        self.log_scales = weight(torch.zeros(experts, size, 1))

    def forward(self, latent: Tensor) -> Pass:
        log_scales = self.log_scales.clamp(*_LOG_SCALE_RANGE)
        gaps = (latent - self.centres).div_(log_scales.exp())
        bumps = (gaps * gaps).sum(1).clamp_(max=_FAR).mul_(-0.5).exp_()
        floored = bumps + _WINDOW_FLOOR
        return self.Pass(floored.log(), gaps, log_scales, bumps, floored)

    def backward(self, saved: Pass, d_log_weights: Tensor) -> tuple[Tensor, float]:
        """The latent code's gradient, and the penalty on the scales."""
        pulls = (d_log_weights * saved.bumps).div_(saved.floored)[:, None] * saved.gaps
        unclamped = saved.log_scales == self.log_scales
        d_log_scales = (pulls * saved.gaps).sum(2, keepdim=True).mul_(unclamped)
        penalty = _SCALE_WEIGHT / self.log_scales.numel()
        torch.add(d_log_scales, self.log_scales, alpha=2 * penalty, out=self.log_scales.grad)
        pulls /= saved.log_scales.exp()
        torch.sum(pulls, 2, keepdim=True, out=self.centres.grad)
        return pulls.sum(0).neg_(), penalty * float(self.log_scales.square().sum())


class Router(nn.Module):
    """Scaled dot products between a query made of the latent code and one key per expert."""

    class Pass(NamedTuple):
        log_p: Tensor
        latent: Tensor
        keys: Tensor
        """The keys, multiplied by `scale`."""
        scale: float
        slopes: Tensor
        """The logits' slopes in the latent code, which spare forming each row's wide query."""

    def __init__(self, size: int, experts: int, generator: Generator) -> None:
        super().__init__()
        self.query = weight(uniform(1 / sqrt(size), _KEY_SIZE, size, generator))
        self.query_bias = weight(uniform(1 / sqrt(size), _KEY_SIZE, 1, generator))
        self.keys = weight(torch.randn(experts, _KEY_SIZE, generator=generator))

    def forward(self, latent: Tensor, temperature: float) -> Pass:
        scale = 1 / (sqrt(_KEY_SIZE) * temperature)
        keys = self.keys * scale
        slopes = keys.mm(self.query)
        logits = torch.addmm(keys.mm(self.query_bias), slopes, latent)
        return self.Pass(logits.log_softmax(0), latent, keys, scale, slopes)

    def backward(
        self, saved: Pass, d_log_p: Tensor, shares: Tensor, entropy_weight: float
    ) -> tuple[Tensor, float]:
        """The latent code's gradient, and the penalties on entropy and on uneven load."""
        p = saved.log_p.exp()
        load = p * shares
        excess = load.sum(1, keepdim=True).sub_(1 / len(p))
        entropy = load * saved.log_p
        penalty = entropy_weight * float(entropy.sum())
        penalty += _BALANCE_WEIGHT * float(excess.square().sum())

        # Entropy's gradient has a further term in p, which the softmax cancels.
        d_log_p = d_log_p.add(entropy, alpha=entropy_weight)
        d_log_p.addcmul_(load, excess, value=2 * _BALANCE_WEIGHT)
        d_logits = d_log_p.addcmul_(p, d_log_p.sum(0), value=-1)
        d_slopes, d_intercepts = saved.latent.mm(d_logits.T).T, d_logits.sum(1, keepdim=True)
        torch.mm(saved.keys.T, d_slopes, out=self.query.grad)
        torch.mm(saved.keys.T, d_intercepts, out=self.query_bias.grad)
        d_keys = d_slopes.mm(self.query.T).addcmul_(d_intercepts, self.query_bias.T)
        torch.mul(d_keys, saved.scale, out=self.keys.grad)
        return saved.slopes.T.mm(d_logits), penalty


class Gate(nn.Module):
    """The largest few of window times router, normalised."""

    class Pass(NamedTuple):
        chosen: Tensor
        """The active experts' numbers, as (active, rows)."""
        weights: Tensor
        projection: Projection.Pass
        window: Window.Pass
        router: Router.Pass | None

    def __init__(self, a: Architecture, generator: Generator) -> None:
        super().__init__()
        self.active = a.active_experts
        self.projection = Projection(a.inputs, a.latent_dim, a.layer_norm, generator)
        self.window = Window(a.latent_dim, a.experts, generator)
        self.router = Router(a.latent_dim, a.experts, generator) if a.router else None

    def forward(self, X: Tensor, temperature: float) -> Pass:
        projection = self.projection.forward(X)
        window = self.window.forward(projection.latent)
        scores, router = window.log_weights, None
        if self.router:
            router = self.router.forward(projection.latent, temperature)
            scores = scores + router.log_p
        scores, chosen = scores.topk(self.active, dim=0)
        return self.Pass(chosen, scores.softmax(0), projection, window, router)

    def backward(
        self, saved: Pass, d_log_weights: Tensor, shares: Tensor, entropy_weight: float
    ) -> float:
        """Write the gradients, and return the gate's penalties."""
        d_chosen = d_log_weights.addcmul(saved.weights, d_log_weights.sum(0), value=-1)
        d_scores = torch.zeros_like(saved.window.log_weights).scatter_(0, saved.chosen, d_chosen)
        d_latent, penalty = self.window.backward(saved.window, d_scores)
        if self.router and saved.router:
            routed, more = self.router.backward(saved.router, d_scores, shares, entropy_weight)
            d_latent, penalty = d_latent + routed, penalty + more
        self.projection.backward(saved.projection, d_latent)
        return penalty
