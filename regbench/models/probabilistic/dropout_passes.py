"""Predicting with dropout left on.

A pass is one draw of masks, shared by all the rows. So a fitted model always gives the same
distribution for a row, whichever rows come with it.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field
from sklearn.utils import gen_batches

from regbench.core.arrays import Floats
from regbench.core.mixture import MAX_COMPONENTS
from regbench.models.engine.network import Network

Passes = Annotated[int, Field(ge=1, le=MAX_COMPONENTS)]

_ROWS_AT_ONCE = 512
"""The rows predicted at a time, which are few enough for their activations to stay in cache."""


def stratified_uniforms(network: Network, passes: int, rng: np.random.Generator) -> list[Floats]:
    """A (passes, inputs) array for each layer, in which every column covers (0, 1) evenly.

    Each unit is then dropped in its due share of even a few passes.
    """
    strata = (np.tile(np.arange(passes)[:, None], inputs) for inputs in network.widths[:-1])
    return [(rng.permuted(each, axis=0) + rng.random(each.shape)) / passes for each in strata]


def pass_outputs(network: Network, masks: Sequence[Floats], X: Floats) -> Floats:
    """The network's one output, as (rows, passes). Each mask multiplies a layer's inputs."""
    *hidden_layers, (last, last_bias) = network.layers()
    outputs = np.empty((len(X), len(masks[0])))
    for rows in gen_batches(len(X), _ROWS_AT_ONCE):
        inputs = X[rows].T.copy()
        for number, (*hidden_masks, last_mask) in enumerate(zip(*masks, strict=True)):
            hidden = inputs
            for (matrix, bias), mask in zip(hidden_layers, hidden_masks, strict=True):
                hidden = (matrix * mask) @ hidden
                hidden += bias[:, None]
                np.maximum(hidden, 0, out=hidden)
            outputs[rows, number] = (last[0] * last_mask) @ hidden
    return outputs + last_bias


def mixture_nll(means: Floats, y: Floats, std: float) -> float:
    """The summed negative log-likelihood of the passes' equal mixture, mixed row by row.

    It runs after every epoch, so it spares the checks and the arrays of a `GaussianMixture`.
    """
    squares = ((means - y[:, None]) / std) ** 2 / 2
    least = squares.min(axis=1)
    nll = least - np.log(np.exp(least[:, None] - squares).mean(axis=1))
    return float(nll.sum() + len(y) * np.log(std * np.sqrt(2 * np.pi)))
