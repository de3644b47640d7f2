"""The quantities that CG-CLR's convergence proof makes assumptions about (Appendix F.9).

Rows are standardised, and dropout is off.
"""

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.base import Rows
from regbench.models.clusterwise.cgclr import assign_rules
from regbench.models.engine.network import Network
from regbench.models.scaling import with_bias


def singular_values(network: Network, X: Floats) -> Floats:
    """Return, for each row, the ascending singular values of the proxy's Jacobian by its weights.

    A layer with inputs a, whose pre-activations move the outputs by B, adds (|a|^2 + 1) B B' to
    J J'. So J itself, with a column for every weight, is never formed.
    """
    layers, inputs = list(network.layers()), [X]
    for matrix, bias in layers[:-1]:
        inputs.append(np.maximum(inputs[-1] @ matrix.T + bias, 0))
    outputs = network.widths[-1]
    gram, sensitivity = np.zeros((len(X), outputs, outputs)), np.eye(outputs)[None]
    for (matrix, _), active in zip(layers[::-1], inputs[::-1], strict=True):
        weight = np.vecdot(active, active) + 1
        gram += weight[:, None, None] * (sensitivity @ sensitivity.mT)
        sensitivity = (sensitivity @ matrix) * (active > 0)[:, None]
    return np.asarray(np.sqrt(np.linalg.eigvalsh(gram)))


def curvatures(network: Network, X: Floats) -> Floats:
    """Return the ascending eigenvalues of the paper's Hessian 2 X'X over each rule's rows."""
    labels = assign_rules(network, X)
    hessians = [2 * X[labels == rule].T @ X[labels == rule] for rule in range(len(network.head))]
    return np.asarray(np.linalg.eigvalsh(hessians).clip(min=0))


def objective(network: Network, rows: Rows, alignment: float) -> float:
    """Return the paper's objective (equation 5) on these rows."""
    design = with_bias(rows.X)
    proxy = np.vecdot(network(rows.X), design)
    coded = np.vecdot(network.head[assign_rules(network, rows.X)], design)
    return float(np.mean((rows.y - coded) ** 2 + (1 + alignment) * (proxy - coded) ** 2))
