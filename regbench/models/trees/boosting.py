"""What the three boosting libraries share: scaling, and the choice of the tree count."""

from abc import abstractmethod
from typing import Any

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.models.base import Rows, hold_out, integer_seed
from regbench.models.categories import CategoryRegressor, teaches_nothing
from regbench.models.settings import Seed


class BoostedTrees(CategoryRegressor):
    """Grows `n_estimators` trees once, and keeps as many as give the lowest validation RMSE.

    The libraries work in float32 and drop gains below fixed thresholds, so they are given
    standardised numbers. Categories and gaps are left to them.
    """

    n_estimators: int
    validation_fraction: float
    random_state: Seed

    device_: str
    """Where the trees were really grown. `_boost` sets it if it can leave the CPU."""

    def refit_settings(self) -> Settings:
        return {"n_estimators": self.n_estimators_, "validation_fraction": 0.0}

    @property
    def _stops(self) -> bool:
        """Whether it stops early. If not, every tree is kept, and no rows are held out."""
        return True

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        rng = np.random.default_rng(integer_seed(self.random_state))
        seed = int(rng.integers(2**31 - 1))
        if self._stops:
            train, validation = hold_out(train, validation, self.validation_fraction, rng)
        else:
            validation = None
        self.scaler_, self.device_ = self._scaler(train), "cpu"
        if teaches_nothing(train):
            self.booster_, self.n_estimators_ = None, 1
            return
        if validation is not None:
            validation = validation.scaled(self.scaler_)
        self.booster_, self.n_estimators_ = self._boost(
            train.scaled(self.scaler_), validation, seed
        )

    def _predict(self, X: Floats) -> Floats:
        if self.booster_ is None:
            return np.full(len(X), self.scaler_.y_mean)
        total = self._sum_trees(self.booster_, self.scaler_.features(X))
        return self.scaler_.original(np.asarray(total, dtype=np.float64))

    @abstractmethod
    def _boost(self, train: Rows, validation: Rows | None, seed: int) -> tuple[Any, int]:
        """Return the library's model, cut back to its best tree count, and that count."""

    @abstractmethod
    def _sum_trees(self, booster: Any, X: Floats) -> Any: ...
