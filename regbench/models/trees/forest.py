"""A random forest from scikit-learn."""

from typing import Annotated

from pydantic import Field
from sklearn.ensemble import RandomForestRegressor

from regbench.core.arrays import Floats
from regbench.models.base import Regressor, Rows, estimator, integer_seed
from regbench.models.scaling import Scaler
from regbench.models.settings import Count, NonNegative, Seed, Share


@estimator
class RandomForest(Regressor):
    """The mean of trees grown on bootstrap samples (Breiman 2001), on standardised rows.

    The defaults are scikit-learn's.

    Parameters
    ----------
    n_estimators : The number of trees.
    max_depth : None grows each tree until its leaves are pure.
    max_leaves : If given, each tree grows best split first, up to so many leaves.
    min_samples_leaf : The fewest rows in a leaf.
    max_features : The share of the features that a node tries.
    min_samples_split : The fewest rows in a node that is split.
    min_impurity_decrease : The least gain of a split, as a share of the target's variance.
    bootstrap : False gives each tree all the rows.
    max_samples : The size of a bootstrap sample, as a share of the rows.
    n_jobs : The threads that grow trees.
    random_state : Seeds the bootstrap samples and the features that nodes try.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import RandomForest
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = RandomForest(n_estimators=10, random_state=0).fit(X, y)
    >>> model.predict(X[:3]).shape
    (3,)
    """

    n_estimators: Count = 100
    max_depth: Count | None = None
    max_leaves: Annotated[int, Field(ge=2)] | None = None
    min_samples_leaf: Count = 1
    max_features: Share = 1.0
    min_samples_split: Annotated[int, Field(ge=2)] = 2
    min_impurity_decrease: NonNegative = 0.0
    bootstrap: bool = True
    max_samples: Share = 1.0
    n_jobs: Count = 1
    random_state: Seed = None

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        self.scaler_ = Scaler.of(*train)
        self.forest_ = RandomForestRegressor(
            n_estimators=self.n_estimators,
            max_depth=self.max_depth,
            max_leaf_nodes=self.max_leaves,
            min_samples_leaf=self.min_samples_leaf,
            max_features=float(self.max_features),  # The integer 1 would mean one feature.
            min_samples_split=self.min_samples_split,
            min_impurity_decrease=self.min_impurity_decrease,
            bootstrap=self.bootstrap,
            max_samples=float(self.max_samples) if self.bootstrap else None,
            n_jobs=self.n_jobs,
            random_state=integer_seed(self.random_state),
        ).fit(*train.scaled(self.scaler_))
        self.forest_.n_jobs = 1  # Threads would add up the trees in a varying order.

    def _predict(self, X: Floats) -> Floats:
        return self.scaler_.original(self.forest_.predict(self.scaler_.features(X)))
