"""Mixed linear regression by gradient EM on a soft minimum."""

import numpy as np
from scipy.special import softmax

from regbench.core.arrays import Floats
from regbench.models.base import estimator
from regbench.models.clusterwise.coverage import Coverage
from regbench.models.clusterwise.lines import closest_line
from regbench.models.clusterwise.routing import NearestLandmarkRegressor, RoutedLines
from regbench.models.settings import Count, NonNegative, Positive, Seed


@estimator
class EMMLR(NearestLandmarkRegressor):
    """K lines fitted to softly shared rows: the CG-CLR paper's EM-MLR*.

    Ghosh and Mazumdar, "Agnostic Learning of Mixed Linear Regressions with EM and AM Algorithms",
    ICML 2024. A round shares each row among the lines by softmax(-beta residual^2), then moves
    each line down the gradient of its weighted squared error. The step's length is found by an
    exact line search: a fixed one would need K times as many rounds. A new row takes the
    closest line of its nearest training row.

    Parameters
    ----------
    k : the number of lines, or the coverage that decides it.
    beta : the inverse temperature, for a standardised target. Below about 1 / (2 x the residual
        variance) the lines merge into one; a large value gives `MLR`.
    rounds : the limit on them.
    tolerance : the fit ends once no standardised coefficient moves by more.
    random_state : seeds the starting lines.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import EMMLR
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = EMMLR(k=2, random_state=0).fit(X, y)
    >>> model.coef_.shape  # A row of slopes for each rule.
    (2, 10)
    """

    k: Count | Coverage = "large"
    beta: Positive = 1.0
    rounds: Count = 200
    tolerance: NonNegative = 1e-5
    random_state: Seed = None

    def _fit_lines(
        self, design: Floats, y: Floats, k: int, rng: np.random.Generator
    ) -> RoutedLines:
        lines = rng.uniform(-1 / k, 1 / k, (k, design.shape[1]))
        for _ in range(self.rounds):
            step = gradient_step(design, y, lines, self.beta)
            lines += step
            if np.abs(step).max() <= self.tolerance:
                break
        return RoutedLines(lines, design[:, :-1], closest_line(design, y, lines))


def gradient_step(design: Floats, y: Floats, lines: Floats, beta: float) -> Floats:
    """Each line's move to its least weighted error along the gradient, the weights held fixed."""
    descent, curvature = np.zeros_like(lines), np.zeros(len(lines))
    height = max(64, 2**15 // len(lines))
    blocks = []
    for start in range(0, len(y), height):
        rows = slice(start, start + height)
        residuals = y[rows] - lines @ design[rows].T
        weights = softmax(-beta * residuals**2, axis=0)
        descent += (weights * residuals) @ design[rows]
        blocks.append((design[rows], weights))
    for block, weights in blocks:
        curvature += np.vecdot(weights, (descent @ block.T) ** 2)
    length = np.vecdot(descent, descent) / np.maximum(curvature, np.finfo(np.float64).tiny)
    return np.asarray(length[:, None] * descent)
