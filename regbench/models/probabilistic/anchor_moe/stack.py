"""The cross-fitted Anchor-MoE, on a blend of anchors."""

import catboost  # noqa: F401  A member needs it, so its absence should show before a fit.
import numpy as np

from regbench.core.cell import Settings
from regbench.models.base import Regressor, Rows, estimator
from regbench.models.probabilistic.anchor_moe.anchors import Anchor
from regbench.models.probabilistic.anchor_moe.blend import Blend, ExtraTrees
from regbench.models.probabilistic.anchor_moe.estimators import CrossFitAnchorMoE
from regbench.models.registry import with_defaults
from regbench.models.settings import Count

_FEW_ROWS, _TOO_MANY_FOR_GP = 2_000, 20_000

_MIN_LENGTH = 0.1
"""A floor on the Gaussian process's length scales. With far shorter ones it fits the rows that it
was given, and misses widely on a new row that lies between them."""


@estimator
class Stack(CrossFitAnchorMoE):
    """An ensemble: the cross-fitted Anchor-MoE, whose anchor is a blend of five point models.

    They are its own anchor, CatBoost, the DNN, extremely randomised trees and, below 20,000 rows,
    a Gaussian process. Non-negative least squares weights their out-of-fold forecasts.

    Parameters
    ----------
    anchor : The first member: "boosting", or a registered point model with its defaults.
    anchor_stages, anchor_depth : The most trees of the boosting member, and their depth.
    anchor_folds : How many times each member is fitted.
    member_limit : If given, the most trees, epochs or steps of the other members.
    coupling, latent_dim, experts, active_experts : As in `CrossFitAnchorMoE`.
    width, components, router, layer_norm : The experts and their gate, likewise.
    min_std, max_std, learning_rate, epochs, patience : Their bounds and training, likewise.
    random_state : Seeds the splits, the members and the starting weights.
    device : Where the experts train, such as "cuda". The fitted model predicts on the CPU.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import Stack
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = Stack(anchor_stages=20, member_limit=3, epochs=5, random_state=0).fit(X, y)
    >>> model.predict_distribution(X[:3]).std.shape
    (3,)
    """

    member_limit: Count | None = None

    def refit_settings(self) -> Settings:
        return {"epochs": self.best_epoch_}

    def _cross_fit(self, train: Rows, seed: int) -> tuple[Anchor, Rows]:
        members = self._members(len(train.y), seed)
        blend = Blend(members=members, folds=self.anchor_folds, seed=seed).fit(*train)
        return [blend], Rows(np.column_stack([train.X, blend.out_of_fold_]), train.y)

    def _members(self, rows: int, seed: int) -> list[Regressor]:
        def member(name: str, **settings: object) -> Regressor:
            return with_defaults(name, self.member_limit, random_state=seed, **settings)

        epochs, patience = (2000, 200) if rows < _FEW_ROWS else (300, 40)
        members = [
            self._new_anchor(seed),
            member("catboost"),
            member("dnn", dropout=0.05, epochs=epochs, patience=patience),
            ExtraTrees(n_estimators=min(60, self.member_limit or 60), random_state=seed),
        ]
        if rows < _TOO_MANY_FOR_GP:
            members.append(member("gp", inducing_points=250, min_length=_MIN_LENGTH, max_iter=25))
        return members
