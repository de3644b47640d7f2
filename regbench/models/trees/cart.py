"""A single regression tree from scikit-learn."""

from sklearn.tree import DecisionTreeRegressor

from regbench.core.arrays import Floats
from regbench.models.base import Regressor, Rows, estimator, integer_seed
from regbench.models.scaling import Scaler
from regbench.models.settings import Count, Seed


@estimator
class CART(Regressor):
    """A least-squares tree with constant leaves (Breiman et al. 1984), unpruned.

    scikit-learn takes features within 1e-7 for equal and a variance below 2e-16 for none, so it
    is given standardised rows.

    Parameters
    ----------
    max_depth : None grows the tree until its leaves are pure.
    min_samples_leaf : The fewest rows in a leaf.
    random_state : Seeds the choice between equally good splits.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import CART
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = CART(max_depth=2, random_state=0).fit(X, y)
    >>> len(set(model.predict(X)))  # One value for each leaf.
    4
    """

    max_depth: Count | None = None
    min_samples_leaf: Count = 1
    random_state: Seed = None

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        self.scaler_ = Scaler.of(*train)
        self.tree_ = DecisionTreeRegressor(
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            random_state=integer_seed(self.random_state),
        ).fit(*train.scaled(self.scaler_))

    def _predict(self, X: Floats) -> Floats:
        return self.scaler_.original(self.tree_.predict(self.scaler_.features(X)))
