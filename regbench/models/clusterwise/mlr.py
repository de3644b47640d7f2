"""Mixed linear regression by alternating minimisation."""

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.base import estimator
from regbench.models.clusterwise.coverage import Coverage
from regbench.models.clusterwise.lines import hard_em, random_labels
from regbench.models.clusterwise.routing import NearestLandmarkRegressor, RoutedLines
from regbench.models.settings import Count, Positive, Seed


@estimator
class MLR(NearestLandmarkRegressor):
    """K lines that minimise each row's smallest squared residual: the CG-CLR paper's MLR*.

    Pal, Mazumdar, Sen and Ghosh, "On Learning Mixture of Linear Regressions in the Non-Realizable
    Setting", ICML 2022. From a random partition, a round refits each line exactly, where they
    take a gradient step, and hands each row to its closest line. A new row takes the line of
    its nearest training row.

    Parameters
    ----------
    k : the number of lines, or the coverage that decides it.
    rounds : the limit on them. The fit ends sooner once no row changes its line.
    ridge : the weight of a line's squared coefficients, beside the sum of its squared errors.
    random_state : seeds the starting partition.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import MLR
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = MLR(k=2, random_state=0).fit(X, y)
    >>> model.coef_.shape  # A row of slopes for each rule.
    (2, 10)
    """

    k: Count | Coverage = "large"
    rounds: Count = 100
    ridge: Positive = 1e-6
    random_state: Seed = None

    def _fit_lines(
        self, design: Floats, y: Floats, k: int, rng: np.random.Generator
    ) -> RoutedLines:
        start = random_labels(len(y), k, rng)
        lines, labels = hard_em(design, y, start, k, self.rounds, self.ridge)
        return RoutedLines(lines, design[:, :-1], labels)
