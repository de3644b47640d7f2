"""Node-GA2M: an additive model with pairwise terms, made of soft oblivious trees."""

from regbench.models.neural.node_ga2m.regressor import NodeGA2M

__all__ = ["NodeGA2M"]
