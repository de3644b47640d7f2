"""Gradient-boosted symmetric trees from CatBoost."""

import os
from typing import Annotated, Any, Literal

import catboost
import pandas as pd
from pydantic import Field

from regbench.core.arrays import Floats
from regbench.models import pruning
from regbench.models.base import Rows, estimator
from regbench.models.settings import Count, Fraction, Positive, Seed, Share
from regbench.models.trees.boosting import BoostedTrees

_GPU_MEMORY = 0.95
"""The part of a GPU's free memory that the library reserves, in each process, unless told."""


@estimator
class CatBoost(BoostedTrees):
    """CatBoost (Prokhorenkova et al. 2018) on squared error, otherwise with its CPU defaults.

    Parameters
    ----------
    n_estimators : The most trees to grow.
    patience : Stop after this many trees without a better validation error. None never stops.
    max_depth : Of each tree; the library allows 16.
    learning_rate : The factor on each tree.
    subsample : The share of the rows that each tree sees, by minimal variance sampling.
        `Depthwise` trees on a GPU sample uniformly, since the library has no such sampling there.
    grow_policy : `Depthwise` lets each node of a level have its own split.
    l2_leaf_reg : The L2 penalty on the leaves' values.
    leaf_estimation_iterations : Newton steps on each leaf's value.
    validation_fraction : Held out to choose the tree count if no validation rows are given.
        With 0, every tree is kept.
    device : Where to fit. The fitted model predicts on the CPU.
    n_jobs : The threads to use.
    random_state : Seeds the held-out rows, each tree's sample and the noise on splits' scores.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import CatBoost
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = CatBoost(n_estimators=20, random_state=0).fit(X, y)
    >>> model.predict(X[:3]).shape
    (3,)
    """

    n_estimators: Count = 1000
    patience: Count | None = None
    max_depth: Annotated[Count, Field(le=16)] = 6
    learning_rate: Share = 0.1
    subsample: Share = 0.75
    grow_policy: Literal["SymmetricTree", "Depthwise"] = "SymmetricTree"
    l2_leaf_reg: Positive = 3.0
    leaf_estimation_iterations: Count = 1
    validation_fraction: Fraction = 0.2
    device: str = "cpu"
    n_jobs: Count = 1
    random_state: Seed = None

    def _boost(self, train: Rows, validation: Rows | None, seed: int) -> tuple[Any, int]:
        booster = catboost.CatBoostRegressor(
            iterations=self.n_estimators,
            depth=self.max_depth,
            learning_rate=self.learning_rate,
            subsample=self.subsample,
            grow_policy=self.grow_policy,
            l2_leaf_reg=self.l2_leaf_reg,
            leaf_estimation_iterations=self.leaf_estimation_iterations,
            bootstrap_type=self._sampling(),
            # The CPU's defaults, spelled out because the GPU's differ.
            boosting_type="Plain",
            border_count=254,
            random_seed=seed,
            thread_count=self.n_jobs,
            logging_level="Silent",
            allow_writing_files=False,
            **_placement(self.device),
        )
        rows = pool(*train, self._categorical, self.n_jobs)
        if validation is None:
            booster.fit(rows)
        else:
            watched = pool(*validation, self._categorical, self.n_jobs)
            # A callback slows every tree, and the library takes none on a GPU.
            callbacks = [_ReportToRace()] if pruning.current() and self.device == "cpu" else None
            booster.fit(
                rows,
                eval_set=watched,
                use_best_model=True,
                early_stopping_rounds=self.patience,
                callbacks=callbacks,
            )
        self.device_ = self.device
        return booster, int(booster.tree_count_)

    def _sampling(self) -> str:
        """Return the CPU's default, unless it would crash the library (catboost/catboost#2902)."""
        return "Bernoulli" if self.device != "cpu" and self.grow_policy == "Depthwise" else "MVS"

    def _sum_trees(self, booster: Any, X: Floats) -> Any:
        return booster.predict(
            pool(X, None, self._categorical, self.n_jobs), thread_count=self.n_jobs
        )


def pool(X: Floats, y: Floats | None, categorical: list[int], threads: int) -> catboost.Pool:
    """Return rows as the library takes them: codes as integers, with a gap as one more label."""
    if not categorical:
        return catboost.Pool(X, y, thread_count=threads)
    frame = pd.DataFrame(X).fillna(dict.fromkeys(categorical, -1))
    frame = frame.astype(dict.fromkeys(categorical, int))
    return catboost.Pool(frame, y, cat_features=categorical, thread_count=threads)


class _ReportToRace:
    def after_iteration(self, info: Any) -> bool:
        return pruning.report(info.metrics["validation"]["RMSE"][-1])


def _placement(device: str) -> dict[str, str | float]:
    """Return CatBoost's words for `cpu`, `cuda` or `cuda:N`. Its default is every GPU."""
    if device == "cpu":
        return {"task_type": "CPU"}
    share = float(os.environ.get("REGBENCH_GPU_SHARE", 1))  # The runner's: one over its workers.
    return {
        "task_type": "GPU",
        "devices": device.partition(":")[2] or "0",
        "gpu_ram_part": _GPU_MEMORY * share,
    }
