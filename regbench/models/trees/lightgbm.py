"""Gradient-boosted trees from LightGBM."""

from typing import Any

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.base import Rows, estimator
from regbench.models.settings import Count, Fraction, Positive, Seed, Share
from regbench.models.trees.boosting import BoostedTrees
from regbench.models.trees.openmp import needing_openmp

with needing_openmp("LightGBM"):
    import lightgbm

_DEEPEST_FULL_TREE = 17  # The library allows 2**17 leaves.


@estimator
class LightGBM(BoostedTrees):
    """LightGBM (Ke et al. 2017) on squared error.

    Depth alone limits a tree, as in the other boosters, instead of the library's 31 leaves.

    Parameters
    ----------
    n_estimators : The most trees to grow.
    max_depth : Of each tree.
    min_samples_leaf : The fewest rows in a leaf.
    learning_rate : The factor on each tree.
    subsample : The share of the rows that each tree sees.
    validation_fraction : Held out to choose the tree count if no validation rows are given.
        With 0, every tree is kept.
    n_jobs : The threads to use.
    random_state : Seeds the held-out rows and each tree's sample.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import LightGBM
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = LightGBM(n_estimators=20, random_state=0).fit(X, y)
    >>> model.predict(X[:3]).shape
    (3,)
    """

    n_estimators: Count = 1000
    max_depth: Count = 5
    min_samples_leaf: Count = 20
    learning_rate: Positive = 0.1
    subsample: Share = 0.75
    validation_fraction: Fraction = 0.2
    n_jobs: Count = 1
    random_state: Seed = None

    def _boost(self, train: Rows, validation: Rows | None, seed: int) -> tuple[Any, int]:
        options = {
            "objective": "l2",
            "max_depth": self.max_depth,
            "num_leaves": 2 ** min(self.max_depth, _DEEPEST_FULL_TREE),
            "min_data_in_leaf": self.min_samples_leaf,
            "learning_rate": self.learning_rate,
            "bagging_fraction": self.subsample,
            "bagging_freq": 1,
            "seed": seed,
            "deterministic": True,
            "force_row_wise": True,  # Otherwise the library picks a layout by timing both.
            "num_threads": self.n_jobs,
            "verbosity": -1,
        }
        rows = lightgbm.Dataset(*train)
        if validation is None:
            return lightgbm.train(options, rows, self.n_estimators), self.n_estimators
        history: dict[str, Any] = {}
        booster = lightgbm.train(
            options,
            rows,
            self.n_estimators,
            valid_sets=[rows.create_valid(*validation)],
            callbacks=[lightgbm.record_evaluation(history)],
            keep_training_booster=True,  # Spares writing out the trees about to be dropped.
        )
        best = int(np.argmin(history["valid_0"]["l2"])) + 1
        return lightgbm.Booster(model_str=booster.model_to_string(best)), best

    def _sum_trees(self, booster: Any, X: Floats) -> Any:
        return booster.predict(X, num_threads=self.n_jobs)
