"""A fitted model's operations per row and parameters, by the conventions of the paper's Table 8.

A network's operations are the multiply-adds of one pass. A tree's are twice its depth, and its
parameters are its leaves. A Gaussian process takes twice the square of its rows.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from regbench.core.arrays import Indices
from regbench.models.engine.network import Network


def operations_and_parameters(name: str, model: Any) -> tuple[int, int]:
    match name:
        case "anchor-moe":
            return _trunk_operations(model), model.parameter_count(model.n_features_in_)
        case "mc-dropout":
            return _networks([model.network_])
        case "deep-ensemble":
            return _networks(model.networks_)
        case "ngboost":
            trees = [tree for stage in model.booster_.base_models for tree in stage]
            leaves = sum(1 + int(np.isfinite(tree.threshold).sum()) for tree in trees)
            return 2 * model.max_depth * len(trees), leaves
        case "distforest":
            children = [tree.child for tree in model.trees_]
            return 2 * sum(map(_depth, children)), sum(int((c == 0).sum()) for c in children)
        case "gp":
            return 2 * len(model.points_) ** 2, len(model.log_kernel_)
    raise ValueError(f"Table 8 has no convention for {name}.")


def _products(widths: Iterable[int]) -> int:
    return sum(inputs * outputs for inputs, outputs in pairwise(widths))


def _networks(networks: list[Network]) -> tuple[int, int]:
    return sum(_products(n.widths) for n in networks), sum(len(n.weights) for n in networks)


def _trunk_operations(model: Any) -> int:
    """Count the operations of the projection, the window and the active experts alone."""
    shape = model.architecture(model.n_features_in_)
    outputs = len(shape.heads) * shape.components
    expert = _products([shape.inputs, shape.width, shape.width, outputs])
    return int(shape.latent_dim * (shape.inputs + shape.experts) + shape.active_experts * expert)


def _depth(child: Indices) -> int:
    level, depth = np.array([0]), 0
    while (left := child[level][child[level] > 0]).size:
        level, depth = np.concatenate([left, left + 1]), depth + 1
    return depth
