"""Anchor-MoE against its plain form on a split of concrete, and its memory on protein-full.

    python benchmarks/anchor_moe.py [--profile | --memory]

The plain form follows the same recipe with scikit-learn's boosting, every expert on every row
and autograd throughout. The tests hold the model to it. One thread, CPU time, the best of
interleaved rounds.
"""

import cProfile
import pstats
import sys
import time
from math import log, pi

import numpy as np
import torch
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from torch import nn
from torch.nn.functional import layer_norm, linear

from regbench.core.mixture import GaussianMixture
from regbench.data.sources import find_source
from regbench.models.probabilistic.anchor_moe.estimators import AnchorMoE, CrossFitAnchorMoE
from regbench.models.probabilistic.anchor_moe.network import MixtureNetwork
from regbench.protocols import find_protocol


class PlainNetwork(nn.Module):
    """The paper's formulas as written, on the weights of a `MixtureNetwork`."""

    def __init__(self, network):
        super().__init__()
        self.architecture, self.heads = network.architecture, network.architecture.heads
        self.gate, self.experts = network.gate, network.experts
        self.temperature = 3.0
        self.requires_grad_()

    def forward(self, X, anchor):
        """Weights, means, spreads and offsets as (rows, experts, components); the router's p."""
        a, gate = self.architecture, self.gate
        z = linear(X, gate.projection.matrix, gate.projection.bias[:, 0])
        if a.layer_norm:
            z = layer_norm(
                z, [a.latent_dim], gate.projection.gain[:, 0], gate.projection.shift[:, 0]
            )
        scales = gate.window.log_scales[..., 0].clamp(-2.5, 1).exp()
        alpha = (
            -0.5 * (((z[:, None] - gate.window.centres[..., 0]) / scales) ** 2).sum(2)
        ).exp() + 1e-12
        p = None
        if a.router:
            query = linear(z, gate.router.query, gate.router.query_bias[:, 0])
            p = (query @ gate.router.keys.T / (8 * self.temperature)).softmax(1)
            alpha = alpha * p
        alpha = alpha / alpha.sum(1, keepdim=True)
        active = torch.zeros_like(alpha).scatter(1, alpha.topk(a.active_experts).indices, 1)
        alpha = alpha * active / (alpha * active).sum(1, keepdim=True)
        if self.training:
            alpha = 0.95 * alpha + 0.05 / a.active_experts * active

        outputs = []
        for expert in self.experts.members:
            hidden = linear(X, expert.first.T, expert.first_bias).relu()
            hidden = linear(hidden, expert.second.T, expert.second_bias).relu()
            outputs.append(linear(hidden, expert.heads, expert.heads_bias[:, 0]))
        heads = dict(zip(self.heads, torch.stack(outputs, 1).split(a.components, 2), strict=True))
        stds = heads["log_stds"].exp().clamp(a.min_std, a.max_std)
        offsets = heads.get("means", torch.zeros_like(stds))
        means = offsets if a.coupling == "free" else anchor[:, None, None] + offsets
        weights = alpha[..., None] * heads.get("logits", torch.zeros_like(stds)).softmax(2)
        return weights, means, stds, offsets * active[..., None], p

    def loss(self, X, anchor, y, entropy_weight=0.0):
        weights, means, stds, offsets, p = self(X, anchor)
        log_weights = torch.where(weights > 0, weights.clamp(min=1e-30).log(), -1e9)
        log_normals = -0.5 * ((y[:, None, None] - means) / stds) ** 2 - stds.log() - log(2 * pi) / 2
        loss = -(log_weights + log_normals).logsumexp((1, 2)).mean()
        if not self.training:
            return loss
        loss = loss + 1e-4 * (self.gate.window.log_scales**2).mean()
        if self.architecture.coupling == "delta":
            loss = loss + 3e-3 * (offsets**2).mean()
        if p is not None:
            loss = loss + entropy_weight * (p * p.log()).sum(1).mean()
            loss = loss + 1e-3 * ((p.mean(0) - 1 / p.shape[1]) ** 2).sum()
        return loss

    def steps(self, batch, epochs):
        optimiser = torch.optim.AdamW(self.parameters(), lr=1e-3, weight_decay=3e-4)
        for epoch in range(1, epochs + 1):
            optimiser.zero_grad()
            self.train().loss(*batch, 1e-3 if epoch <= 150 else -2e-4).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 2.0)
            optimiser.step()
            self.temperature = max(0.995 * self.temperature, 1.0)
            yield epoch


def plain_recipe(model, X, y, X_test):
    """The paper's Algorithm 1 with the sizes and seed of `model`: its forecasts and densities."""
    seed = model.random_state
    X_tv, X_cal, y_tv, y_cal = train_test_split(X, y, test_size=0.125, random_state=seed)
    X_tr, X_va, y_tr, y_va = train_test_split(X_tv, y_tv, test_size=0.2, random_state=seed)

    def boosting(stages):
        return GradientBoostingRegressor(
            n_estimators=stages, learning_rate=0.05, max_depth=model.anchor_depth, random_state=seed
        )

    def encoder(anchor, X_fit, y_fit):
        def widened(X):
            return np.column_stack([X, (anchor.predict(X) - y_fit.mean()) / y_fit.std()])

        def encode(X, y=0.0):
            wide = widened(X)
            parts = scaler.transform(wide), wide[:, -1], (y - y_fit.mean()) / y_fit.std()
            return [torch.tensor(part, dtype=torch.float32) for part in parts]

        scaler = StandardScaler().fit(widened(X_fit))
        return encode

    search = boosting(model.anchor_stages).fit(X_tr, y_tr)
    stages = 1 + np.argmin([np.mean((each - y_va) ** 2) for each in search.staged_predict(X_va)])
    first = encoder(boosting(stages).fit(X_tr, y_tr), X_tr, y_tr)
    second = encoder(boosting(stages).fit(X_tv, y_tv), X_tv, y_tv)

    network = PlainNetwork(MixtureNetwork(model.architecture(X.shape[1]), seed))
    validation, least = first(X_va, y_va), np.inf
    for epoch in network.steps(first(X_tr, y_tr), model.epochs):
        with torch.no_grad():
            nll = network.eval().loss(*validation)
        if nll < least:
            best, least = epoch, nll
            state = {name: each.clone() for name, each in network.state_dict().items()}
    network.load_state_dict(state)
    list(network.steps(second(X_tv, y_tv), best))

    @torch.no_grad()
    def density(X):
        w, means, stds = (each.flatten(1).numpy() for each in network.eval()(*second(X)[:2])[:3])
        return GaussianMixture(w, means, stds).rescaled(y_tv.std(), y_tv.mean())

    line = np.polyfit(density(X_cal).mean, y_cal, 1)
    return np.polyval(line, density(X_test).mean), density(X_test)


def fast_recipe(model, X, y, X_test):
    prediction = model.fit(X, y).predict_outputs(X_test)["mixture"]
    return prediction.point, prediction.distribution


def first_split(name):
    data = find_source(name).load()
    fold = find_protocol("holdout").folds(data)[0]
    return data.X[fold.known], data.y[fold.known], data.X[fold.test], data.y[fold.test]


def compare(rounds=2):
    *rows, y_test = first_split("concrete")
    times = {plain_recipe: [], fast_recipe: []}
    for recipe in times:  # Imports and compilation stay out of the timing.
        recipe(AnchorMoE(epochs=2, anchor_stages=2, random_state=1), *rows)
    for recipe in [*times] * rounds:
        start = time.process_time()
        point, density = recipe(AnchorMoE(random_state=1), *rows)
        times[recipe].append(time.process_time() - start)
        rmse, nll = np.sqrt(np.mean((point - y_test) ** 2)), -density.logpdf(y_test).mean()
        print(f"{recipe.__name__}: {times[recipe][-1]:.2f} s, RMSE {rmse:.3f}, NLL {nll:.3f}")
    plain, fast = map(min, times.values())
    print(f"The plain form takes {plain / fast:.1f} times as long.")


def profile():
    *rows, _ = first_split("concrete")
    fast_recipe(AnchorMoE(epochs=2, anchor_stages=2), *rows)
    with cProfile.Profile() as calls:
        fast_recipe(AnchorMoE(random_state=1), *rows)
    pstats.Stats(calls).strip_dirs().sort_stats("cumulative").print_stats(40)


def memory():
    """Every epoch needs the same memory, so a few show the peak."""
    import resource  # Windows lacks it, and the tests load this file there too.

    *rows, _ = first_split("protein-full")
    for model in (AnchorMoE, CrossFitAnchorMoE):
        fast_recipe(model(epochs=5, anchor_stages=100, random_state=1), *rows)
    print(f"Peak on protein-full: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


if __name__ == "__main__":
    torch.set_num_threads(1)
    with threadpool_limits(1):
        {"": compare, "--profile": profile, "--memory": memory}["".join(sys.argv[1:])]()
