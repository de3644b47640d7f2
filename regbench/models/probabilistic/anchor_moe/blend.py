"""Several point models as one anchor, weighted by their out-of-fold forecasts."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls
from sklearn.ensemble import ExtraTreesRegressor

from regbench.core.arrays import Floats
from regbench.models.base import Regressor, Rows, estimator
from regbench.models.probabilistic.anchor_moe.anchors import Anchor, cross_fit
from regbench.models.scaling import Scaler


@estimator
class ExtraTrees(Regressor):
    """scikit-learn's extremely randomised trees, on standardised rows."""

    n_estimators: int
    random_state: int

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        self.scaler_ = Scaler.of(*train)
        forest = ExtraTreesRegressor(self.n_estimators, random_state=self.random_state)
        self.forest_ = forest.fit(*train.scaled(self.scaler_))

    def _predict(self, X: Floats) -> Floats:
        return self.scaler_.original(self.forest_.predict(self.scaler_.features(X)))


@estimator
class Blend(Regressor):
    """A weighted sum of cross-fitted members, each the mean of its folds' fits."""

    members: Sequence[Regressor]
    folds: int
    seed: int

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        crossed = [cross_fit(each, train, self.folds, self.seed) for each in self.members]
        scaler = self.scaler_ = Scaler.of(*train)
        forecasts = scaler.target(np.column_stack([rows.X[:, -1] for _, rows in crossed]))
        self.weights_, _ = nnls(forecasts, scaler.target(train.y))
        self.fits_: list[tuple[float, Anchor]] = [
            (weight, fits)
            for weight, (fits, _) in zip(self.weights_, crossed, strict=True)
            if weight
        ]
        self.out_of_fold_ = scaler.original(forecasts @ self.weights_)

    def _predict(self, X: Floats) -> Floats:
        total = np.zeros(len(X))
        for weight, fits in self.fits_:
            total += weight * self.scaler_.target(np.mean([fit.predict(X) for fit in fits], axis=0))
        return self.scaler_.original(total)
