"""Converts between the original units and the network's."""

from dataclasses import dataclass

import numpy as np
import torch

from regbench.core.arrays import Floats
from regbench.core.mixture import GaussianMixture
from regbench.models.base import Rows
from regbench.models.probabilistic.anchor_moe.network import MixtureNetwork, ScaledRows
from regbench.models.scaling import Scaler


@dataclass(frozen=True, eq=False)
class Encoding:
    """The scaling of one fit. The features' last column is the anchor's forecast, if any."""

    scaler: Scaler
    """The scaler, whose spread of the target is the unit of the experts' means and spreads."""
    coupled: bool
    """Whether the experts' means count from the anchor, and not from the target's mean."""

    def batch(self, device: str, train: Rows, *validation: Rows) -> ScaledRows:
        X, y = (np.concatenate(parts) for parts in zip(train, *validation, strict=True))
        scaled = self.scaler.features(X), (y - self._origin(X)) / self.scaler.y_std
        inputs, target = (torch.tensor(each, dtype=torch.float32, device=device) for each in scaled)
        return ScaledRows(inputs, target, trained=len(train.y))

    def mixture(self, network: MixtureNetwork, X: Floats) -> GaussianMixture:
        """What a float64 network on the CPU predicts, in original units."""
        unit = network.mixture(torch.from_numpy(self.scaler.features(X)))
        means = unit.means * self.scaler.y_std + self._origin(X)[:, None]
        return GaussianMixture(unit.weights, means, unit.stds * self.scaler.y_std)

    def _origin(self, X: Floats) -> Floats:
        return X[:, -1] if self.coupled else np.full(len(X), self.scaler.y_mean)
