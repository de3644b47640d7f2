"""CatBoost that predicts a mean and a variance."""

from typing import Annotated, Any

import catboost
import numpy as np
from pydantic import Field

from regbench.core.arrays import Floats
from regbench.core.mixture import GaussianMixture
from regbench.models.base import ProbabilisticRegressor, Rows, estimator
from regbench.models.settings import Count, Fraction, Seed, Share
from regbench.models.trees.boosting import BoostedTrees
from regbench.models.trees.catboost import pool


@estimator
class CatBoostUncertainty(ProbabilisticRegressor, BoostedTrees):
    """One model of Malinin, Prokhorenkova and Ustimenko (ICLR 2021): a boosted Normal.

    Parameters
    ----------
    n_estimators : The trees to grow.
    max_depth : Of each tree; the library allows 16.
    learning_rate : The factor on each tree.
    langevin : True is the paper's SGLB, on all the rows. False is its SGB.
    subsample : The share of the rows that each tree of SGB sees.
    original_units : Fit the target in its own units, as the authors do. The fit then depends on
        them: a cut is chosen by the sum of a gain in the mean and a gain in the log spread.
    stopping : Keep only as many trees as give the lowest validation NLL. The authors keep all.
    validation_fraction : Held out for `stopping` if no validation rows are given.
    n_jobs : The threads to use.
    random_state : Seeds the held-out rows, each tree's sample and the noise.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import CatBoostUncertainty
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = CatBoostUncertainty(n_estimators=20, random_state=0).fit(X, y)
    >>> model.predict_distribution(X[:3]).std.shape
    (3,)
    """

    n_estimators: Count = 1000
    max_depth: Annotated[Count, Field(le=16)] = 6
    learning_rate: Share = 0.03
    langevin: bool = True
    subsample: Share = 0.5
    original_units: bool = False
    stopping: bool = False
    validation_fraction: Fraction = 0.2
    n_jobs: Count = 1
    random_state: Seed = None

    @property
    def _stops(self) -> bool:
        return self.stopping

    @property
    def _unit(self) -> float:
        """One standard deviation of the target, as the library sees it."""
        return self.scaler_.y_std if self.original_units else 1.0

    def _boost(self, train: Rows, validation: Rows | None, seed: int) -> tuple[Any, int]:
        sampling: dict[str, Any] = {"bootstrap_type": "Bernoulli", "subsample": self.subsample}
        if self.langevin:
            sampling = {"bootstrap_type": "No", "posterior_sampling": True}
        booster = catboost.CatBoostRegressor(
            loss_function="RMSEWithUncertainty",
            iterations=self.n_estimators,
            depth=self.max_depth,
            learning_rate=self.learning_rate,
            random_seed=seed,
            thread_count=self.n_jobs,
            logging_level="Silent",
            allow_writing_files=False,
            **sampling,
        )
        watched = validation and self._pool(validation)
        booster.fit(self._pool(train), eval_set=watched, use_best_model=watched is not None)
        return booster, int(booster.tree_count_)

    def _pool(self, rows: Rows) -> catboost.Pool:
        return pool(rows.X, rows.y * self._unit, self._categorical, self.n_jobs)

    def _sum_trees(self, booster: Any, X: Floats) -> Any:
        rows = pool(X, None, self._categorical, self.n_jobs)
        return booster.predict(rows, thread_count=self.n_jobs) / [self._unit, self._unit**2]

    def _distribution(self, X: Floats) -> GaussianMixture:
        mean, variance = np.zeros(len(X)), np.ones(len(X))
        if self.booster_ is not None:
            mean, variance = self._sum_trees(self.booster_, self.scaler_.features(X)).T
        return self.scaler_.original_mixture(GaussianMixture.normal(mean, np.sqrt(variance)))
