"""The settings that shape the network."""

from dataclasses import dataclass
from typing import Literal

Coupling = Literal["delta", "anchor", "free"]
"""A component's mean: the anchor plus a learned offset, the anchor itself, or learned freely."""


@dataclass(frozen=True)
class Architecture:
    inputs: int
    latent_dim: int
    experts: int
    active_experts: int
    width: int
    components: int
    coupling: Coupling
    router: bool
    layer_norm: bool
    min_std: float
    max_std: float

    @property
    def heads(self) -> list[str]:
        """What an expert puts out for each component. It has no head that would go unused."""
        used = {"logits": self.components > 1, "means": self.coupling != "anchor", "log_stds": True}
        return [head for head in used if used[head]]
