"""Gradient-boosted trees from XGBoost."""

import json
from typing import Any

import numpy as np

from regbench.core.arrays import Floats
from regbench.models import pruning
from regbench.models.base import Rows, estimator
from regbench.models.settings import Count, Fraction, NonNegative, Positive, Seed, Share
from regbench.models.trees.boosting import BoostedTrees
from regbench.models.trees.openmp import needing_openmp

with needing_openmp("XGBoost"):
    import xgboost


class _ReportToRace(xgboost.callback.TrainingCallback):  # type: ignore[misc]
    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        return not pruning.report(evals_log["validation"]["rmse"][-1])


@estimator
class XGBoost(BoostedTrees):
    """XGBoost (Chen and Guestrin 2016) on squared error, otherwise with the library's defaults.

    Parameters
    ----------
    n_estimators : The most trees to grow.
    patience : Stop after this many trees without a better validation error. None never stops.
    max_depth : Of each tree.
    learning_rate : The factor on each tree.
    subsample : The share of the rows that each tree sees.
    colsample_bylevel, colsample_bynode : The share of the features that a level keeps, and of
        those that a node tries.
    min_child_weight : The fewest rows in a leaf.
    reg_alpha, reg_lambda : The L1 and L2 penalties on the leaves' values.
    max_cat_threshold : Limits the labels that one split sets apart. The library's 64 overfits a
        column with many labels.
    max_cat_to_onehot : A category with fewer labels than this is split one label at a time.
    validation_fraction : Held out to choose the tree count if no validation rows are given.
        With 0, every tree is kept.
    device : Where to fit. The fitted model predicts on the CPU.
    n_jobs : The threads to use.
    random_state : Seeds the held-out rows and each tree's sample.

    Attributes
    ----------
    device_ : Where it was fitted: the library falls back on the CPU if it finds no GPU.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import XGBoost
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = XGBoost(n_estimators=20, random_state=0).fit(X, y)
    >>> model.predict(X[:3]).shape
    (3,)
    """

    n_estimators: Count = 1000
    patience: Count | None = None
    max_depth: Count = 6
    learning_rate: Positive = 0.1
    subsample: Share = 0.75
    colsample_bylevel: Share = 1.0
    colsample_bynode: Share = 1.0
    min_child_weight: NonNegative = 1.0
    reg_alpha: NonNegative = 0.0
    reg_lambda: NonNegative = 1.0
    max_cat_threshold: Count = 4
    max_cat_to_onehot: Count = 4
    validation_fraction: Fraction = 0.2
    device: str = "cpu"
    n_jobs: Count = 1
    random_state: Seed = None

    def _boost(self, train: Rows, validation: Rows | None, seed: int) -> tuple[Any, int]:
        options = {
            "objective": "reg:squarederror",
            "max_depth": self.max_depth,
            "learning_rate": self.learning_rate,
            "subsample": self.subsample,
            "colsample_bylevel": self.colsample_bylevel,
            "colsample_bynode": self.colsample_bynode,
            "min_child_weight": self.min_child_weight,
            "reg_alpha": self.reg_alpha,
            "reg_lambda": self.reg_lambda,
            "max_cat_threshold": self.max_cat_threshold,
            "max_cat_to_onehot": self.max_cat_to_onehot,
            "seed": seed,
            "device": self.device,
            "nthread": self.n_jobs,
        }
        rows = self._matrix(train)
        watched = [] if validation is None else [(self._matrix(validation), "validation")]
        history: dict[str, Any] = {}
        booster = xgboost.train(
            options,
            rows,
            self.n_estimators,
            evals=watched,
            evals_result=history,
            early_stopping_rounds=self.patience if watched else None,
            verbose_eval=False,
            callbacks=[_ReportToRace()] if watched else [],
        )
        self.device_ = json.loads(booster.save_config())["learner"]["generic_param"]["device"]
        best = int(np.argmin(history["validation"]["rmse"])) + 1 if watched else self.n_estimators
        booster = booster[:best]
        booster.set_param({"device": "cpu"})
        return booster, best

    def _matrix(self, rows: Rows) -> Any:
        kinds = ["c" if column in self.labels_ else "q" for column in range(rows.X.shape[1])]
        return xgboost.DMatrix(
            *rows, feature_types=kinds, enable_categorical=True, nthread=self.n_jobs
        )

    def _sum_trees(self, booster: Any, X: Floats) -> Any:
        return booster.inplace_predict(X)
