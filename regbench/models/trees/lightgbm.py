"""Gradient-boosted trees from LightGBM."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from regbench.core.arrays import Floats
from regbench.models import pruning
from regbench.models.base import Rows, estimator
from regbench.models.settings import Count, Fraction, NonNegative, Positive, Seed, Share
from regbench.models.trees.boosting import BoostedTrees
from regbench.models.trees.openmp import needing_openmp

with needing_openmp("LightGBM"):
    import lightgbm

_DEEPEST_FULL_TREE = 17  # The library allows 2**17 leaves.


@estimator
class LightGBM(BoostedTrees):
    """LightGBM (Ke et al. 2017) on squared error.

    By default depth alone limits a tree, as in the other boosters, not the library's 31 leaves.

    Parameters
    ----------
    n_estimators : The most trees to grow.
    patience : Stop after this many trees without a better validation error. None never stops.
    max_depth, max_leaves : Of each tree. None sets no limit.
    min_samples_leaf : The fewest rows in a leaf.
    learning_rate : The factor on each tree.
    subsample : The share of the rows that each tree sees.
    feature_fraction : The share of the features that each tree sees.
    extra_trees : A node tries one random threshold for each feature.
    lambda_l1, lambda_l2 : The L1 and L2 penalties on the leaves' values.
    min_data_per_group, cat_smooth : The fewest rows on a side of a split by category, and the rows
        that a label needs to take part. The library's 100 and 10 would hide the categories of a
        small table, and most of a column with many labels.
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
    patience: Count | None = None
    max_depth: Count | None = 5
    max_leaves: Annotated[int, Field(ge=2, le=2**_DEEPEST_FULL_TREE)] | None = None
    min_samples_leaf: Count = 20
    learning_rate: Positive = 0.1
    subsample: Share = 0.75
    feature_fraction: Share = 1.0
    extra_trees: bool = False
    lambda_l1: NonNegative = 0.0
    lambda_l2: NonNegative = 0.0
    min_data_per_group: Count = 20
    cat_smooth: NonNegative = 3.0
    validation_fraction: Fraction = 0.2
    n_jobs: Count = 1
    random_state: Seed = None

    def _boost(self, train: Rows, validation: Rows | None, seed: int) -> tuple[Any, int]:
        full_tree = 2 ** min(self.max_depth or _DEEPEST_FULL_TREE, _DEEPEST_FULL_TREE)
        options = {
            "objective": "l2",
            "max_depth": self.max_depth or -1,
            "num_leaves": self.max_leaves or full_tree,
            "min_data_in_leaf": self.min_samples_leaf,
            "learning_rate": self.learning_rate,
            "bagging_fraction": self.subsample,
            "bagging_freq": 1,
            "feature_fraction": self.feature_fraction,
            "extra_trees": self.extra_trees,
            "lambda_l1": self.lambda_l1,
            "lambda_l2": self.lambda_l2,
            "min_data_per_group": self.min_data_per_group,
            "cat_smooth": self.cat_smooth,
            "seed": seed,
            "deterministic": True,
            "force_row_wise": True,  # Otherwise the library picks a layout by timing both.
            "num_threads": self.n_jobs,
            "verbosity": -1,
        }
        rows = lightgbm.Dataset(*train, categorical_feature=self._categorical or "auto")
        if validation is None:
            return lightgbm.train(options, rows, self.n_estimators), self.n_estimators
        history: dict[str, Any] = {}
        options["early_stopping_round"] = self.patience or 0
        booster = lightgbm.train(
            options,
            rows,
            self.n_estimators,
            valid_sets=[rows.create_valid(*validation)],
            callbacks=[lightgbm.record_evaluation(history), _report_to_race],
            keep_training_booster=True,  # Spares writing out the trees about to be dropped.
        )
        best = int(np.argmin(history["valid_0"]["l2"])) + 1
        return lightgbm.Booster(model_str=booster.model_to_string(best)), best

    def _sum_trees(self, booster: Any, X: Floats) -> Any:
        return booster.predict(X, num_threads=self.n_jobs)


def _report_to_race(state: Any) -> None:
    if not pruning.report(state.evaluation_result_list[0][2]):
        raise lightgbm.EarlyStopException(state.iteration, state.evaluation_result_list)
