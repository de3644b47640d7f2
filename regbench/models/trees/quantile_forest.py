"""A quantile regression forest, from the package quantile-forest."""

from typing import Annotated

from pydantic import Field

from regbench.core.arrays import Floats
from regbench.core.empirical import FINE_LEVELS, Quantiles
from regbench.core.prediction import Prediction
from regbench.models.base import DistributionRegressor, Rows, estimator, integer_seed
from regbench.models.extras import QUANTILE_FOREST
from regbench.models.scaling import Scaler
from regbench.models.settings import Count, Seed, Share


@estimator
class QuantileForest(DistributionRegressor):
    """Meinshausen's (2006) forest: quantiles of the training targets that share a row's leaves.

    The defaults are the package's, except that a leaf keeps all its targets and every tree has
    the same weight, as in the paper. It gives 199 quantiles and no density. Its point forecast is
    the weighted targets' mean.

    Parameters
    ----------
    n_estimators : The number of trees.
    min_samples_leaf : The fewest rows in a leaf.
    min_samples_split : The fewest rows in a node that is split.
    max_features : The share of the features that a node tries.
    n_jobs : The threads that grow trees.
    random_state : Seeds the bootstrap samples and the features that nodes try.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import QuantileForest
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = QuantileForest(n_estimators=10, random_state=0).fit(X, y)
    >>> model.predict_distribution(X[:3]).quantile(0.9).shape
    (3,)
    """

    n_estimators: Count = 100
    min_samples_leaf: Count = 1
    min_samples_split: Annotated[int, Field(ge=2)] = 2
    max_features: Share = 1.0
    n_jobs: Count = 1
    random_state: Seed = None

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        self.scaler_ = Scaler.of(*train)
        forest = QUANTILE_FOREST.load().RandomForestQuantileRegressor(
            n_estimators=self.n_estimators,
            min_samples_leaf=self.min_samples_leaf,
            min_samples_split=self.min_samples_split,
            max_features=float(self.max_features),  # The integer 1 would mean one feature.
            max_samples_leaf=None,
            n_jobs=self.n_jobs,
            random_state=integer_seed(self.random_state),
        )
        self.forest_ = forest.fit(*train.scaled(self.scaler_))

    def _predict(self, X: Floats) -> Floats:
        return self._ask(X, "mean")

    def _forecast(self, X: Floats) -> Prediction:
        return Prediction(self._predict(X), Quantiles(FINE_LEVELS, self._ask(X, list(FINE_LEVELS))))

    def _ask(self, X: Floats, quantiles: str | list[float]) -> Floats:
        features = self.scaler_.features(X)
        return self.scaler_.original(
            self.forest_.predict(features, quantiles, weighted_leaves=True)
        )
