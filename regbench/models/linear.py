"""The two baselines that every other model should beat."""

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.models.base import Regressor, Rows, RuleRegressor, estimator
from regbench.models.scaling import Scaler, with_bias


@estimator
class Linear(RuleRegressor):
    """Ordinary least squares; the minimum-norm solution where columns are dependent.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import Linear
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = Linear().fit(X, y)
    >>> round(model.score(X, y), 2)
    0.52
    """

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        scaler = Scaler.of(*train)
        X, y = train.scaled(scaler)
        rule = np.linalg.lstsq(with_bias(X), y)[0]
        self.coef_, self.intercept_ = scaler.original_rules(rule[None])

    def _assign(self, X: Floats) -> Indices:
        return np.zeros(len(X), dtype=np.intp)


@estimator
class Mean(Regressor):
    """The mean of the training targets, whatever the features.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import Mean
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = Mean().fit(X, y)
    >>> model.predict(X[:2]).round(1).tolist()
    [152.1, 152.1]
    """

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        self.mean_ = float(train.y.mean())

    def _predict(self, X: Floats) -> Floats:
        return np.full(len(X), self.mean_)
