"""A forest of distributional trees."""

from math import ceil, sqrt

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.mixture import GaussianMixture
from regbench.models.base import ProbabilisticRegressor, Rows, estimator, integer_seed
from regbench.models.probabilistic.distforest_tree import grow
from regbench.models.scaling import Scaler
from regbench.models.settings import Count, Seed, Share

_MIN_STD = 1e-3  # In the target's standard deviations.


@estimator
class DistForest(ProbabilisticRegressor):
    """A distributional forest (Schlosser et al. 2019) for a Normal target.

    A node fits a Normal, takes the feature most associated with its scores, and cuts where the
    scores differ most, so trees follow changes of spread as well as of mean. A prediction is the
    Normal fitted to the training rows, each weighted by its share of the new row's leaves.

    The defaults are those of the R package disttree. The spread has a floor of 0.001 standard
    deviations of the target, for leaves that all hold one value.

    Parameters
    ----------
    n_estimators : The number of trees.
    subsample : The share of the rows that each tree sees, drawn without replacement.
    max_features : How many features a node tries. None is the root of their number, rounded up.
    min_samples_split : The fewest rows in a node that splits.
    min_samples_leaf : The fewest rows in a leaf.
    random_state : Seeds each tree's sample and the features that nodes try.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import DistForest
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = DistForest(n_estimators=20, random_state=0).fit(X, y)
    >>> mean, std = model.predict(X[:3], return_std=True)
    >>> mean.shape, std.shape
    ((3,), (3,))
    """

    n_estimators: Count = 500
    subsample: Share = 0.632
    max_features: Count | None = None
    min_samples_split: Count = 20
    min_samples_leaf: Count = 7
    random_state: Seed = None

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        rng = np.random.default_rng(integer_seed(self.random_state))
        self.scaler_ = Scaler.of(*train)
        X, y = train.scaled(self.scaler_)
        columns = np.ascontiguousarray(X.T)
        tried = min(self.max_features or ceil(sqrt(len(columns))), len(columns))
        limits = int(tried), int(self.min_samples_split), int(self.min_samples_leaf)
        self.trees_ = []
        for _ in range(self.n_estimators):
            bag = rng.choice(len(y), ceil(self.subsample * len(y)), replace=False)
            self.trees_.append(grow(columns.take(bag, axis=1), y[bag], *limits, rng))

    def _distribution(self, X: Floats) -> GaussianMixture:
        X = self.scaler_.features(X)
        first, second = np.zeros((2, len(X)))
        for tree in self.trees_:
            leaves = tree.leaves(X)
            first += tree.mean[leaves]
            second += tree.mean[leaves] ** 2 + tree.variance[leaves]
        mean = first / len(self.trees_)
        variance = np.maximum(second / len(self.trees_) - mean**2, _MIN_STD**2)
        return self.scaler_.original_mixture(GaussianMixture.normal(mean, np.sqrt(variance)))
