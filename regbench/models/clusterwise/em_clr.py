"""Clusterwise linear regression by maximum likelihood."""

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.base import estimator
from regbench.models.clusterwise.coverage import Coverage
from regbench.models.clusterwise.lines import least_squares, random_labels
from regbench.models.clusterwise.routing import NearestLandmarkRegressor, RoutedLines
from regbench.models.settings import Count, NonNegative, Positive, Seed

_LEAST_VARIANCE = 1e-6
"""A floor on the standardised variance, or a line through a few rows has unbounded likelihood."""
_LEAST_MASS = 1e-8
"""The weight, in rows, below which a line is dropped, since it has no centroid."""


@estimator
class EMCLR(NearestLandmarkRegressor):
    """A Gaussian mixture of K lines, each with its own share and variance: the paper's EM-CLR*.

    DeSarbo and Cron, "A maximum likelihood methodology for clusterwise linear regression",
    Journal of Classification, 1988. EM with exact M steps, from a random partition. A new row
    takes the line with the nearest centroid, the mean of the rows weighted by their posteriors.

    Parameters
    ----------
    k : the number of lines, or the coverage that decides it.
    rounds : the limit on them.
    tolerance : the fit ends once a round adds less to the mean log-likelihood.
    ridge : the weight of a line's squared coefficients, beside its weighted squared errors.
    random_state : seeds the starting partition.

    Attributes
    ----------
    log_likelihoods_ : the mean log-likelihood of the standardised targets after each round.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import EMCLR
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = EMCLR(k=2, random_state=0).fit(X, y)
    >>> model.coef_.shape  # A row of slopes for each rule.
    (2, 10)
    """

    k: Count | Coverage = "large"
    rounds: Count = 200
    tolerance: NonNegative = 1e-6
    ridge: Positive = 1e-6
    random_state: Seed = None

    def _fit_lines(
        self, design: Floats, y: Floats, k: int, rng: np.random.Generator
    ) -> RoutedLines:
        posteriors = 1.0 * (random_labels(len(y), k, rng) == np.arange(k)[:, None])
        columns = np.ascontiguousarray(design.T)
        history: list[float] = []
        for _ in range(self.rounds):
            weighted = (((columns * root).T, y * root) for root in np.sqrt(posteriors))
            lines = least_squares(weighted, self.ridge)
            posteriors, log_likelihood = _expect((y - lines @ columns) ** 2, posteriors)
            if not (alive := posteriors.sum(axis=1) > _LEAST_MASS).all():
                lines, posteriors = lines[alive], posteriors[alive]
            history.append(log_likelihood)
            if len(history) > 1 and history[-1] - history[-2] < self.tolerance:
                break
        self.log_likelihoods_ = np.array(history)
        centroids = posteriors @ design[:, :-1] / posteriors.sum(axis=1, keepdims=True)
        return RoutedLines(lines, centroids, np.arange(len(lines)))


def _expect(squared_errors: Floats, posteriors: Floats) -> tuple[Floats, float]:
    """Finish the M step's shares and variances, and return the new posteriors and likelihood."""
    mass = posteriors.sum(axis=1)
    variances = np.maximum(np.vecdot(posteriors, squared_errors) / mass, _LEAST_VARIANCE)
    log_peaks = np.log(mass / mass.sum() / np.sqrt(2 * np.pi * variances))
    joint = squared_errors * (-0.5 / variances[:, None])
    joint += log_peaks[:, None]
    joint -= (top := joint.max(axis=0))
    np.exp(joint.clip(min=-300, out=joint), out=joint)  # Subnormal weights would be slow.
    joint /= (total := joint.sum(axis=0))
    return joint, float(np.mean(top + np.log(total)))
