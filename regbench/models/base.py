"""What every estimator here shares: checked input, validation rows and named outputs."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from regbench.core.arrays import Floats, Indices
from regbench.core.cell import Settings
from regbench.core.errors import UsageError
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Distribution, Prediction
from regbench.models.scaling import Scaler
from regbench.models.settings import Seed, check_settings

_T = TypeVar("_T")


@dataclass_transform(eq_default=False, kw_only_default=True)
def estimator(cls: type[_T]) -> type[_T]:
    """Make a class's annotated attributes its settings. Defaults must be literals."""
    return dataclass(cls, eq=False, repr=False, kw_only=True)


class Rows(NamedTuple):
    """Features with their targets."""

    X: Floats
    y: Floats

    def take(self, rows: Indices) -> "Rows":
        return Rows(self.X[rows], self.y[rows])

    def scaled(self, scaler: Scaler) -> "Rows":
        return Rows(scaler.features(self.X), scaler.target(self.y))


class Regressor(RegressorMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """The base of every estimator. It works in original units; subclasses see float64 arrays."""

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        X_val: ArrayLike | None = None,
        y_val: ArrayLike | None = None,
    ) -> Self:
        """Fit on `X` and `y`. The validation rows only decide when to stop."""
        self.check_settings()
        if (X_val is None) != (y_val is None):
            raise UsageError("Give both X_val and y_val, or neither.")
        train = self._rows(X, y, reset=True, ensure_min_samples=2)
        self._fit(train, None if X_val is None else self._rows(X_val, y_val, reset=False))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._predict(self._features(X))

    def predict_outputs(self, X: ArrayLike) -> dict[str, Prediction]:
        """Return every output of the fit by name, the main one first."""
        return {"main": Prediction(self.predict(X))}

    def refit_settings(self) -> Settings:
        """Return the settings with which a clone stops at the same point without validation."""
        return {}

    def check_settings(self) -> None:
        """Raise `UsageError` on an invalid setting. Extend it for rules that join several."""
        check_settings(self)

    @abstractmethod
    def _fit(self, train: Rows, validation: Rows | None) -> None: ...

    @abstractmethod
    def _predict(self, X: Floats) -> Floats: ...

    def _rows(self, X: ArrayLike, y: ArrayLike | None, **checks: Any) -> Rows:
        X, y = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True, **checks)
        return Rows(np.asarray(X), np.asarray(y, dtype=np.float64))

    def _features(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, dtype=np.float64, order="C", reset=False))


class ProbabilisticRegressor(Regressor):
    """A regressor whose point forecast is the mean of a Gaussian mixture."""

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        point = super().predict(X)
        return (point, self.predict_distribution(X).std) if return_std else point

    def predict_distribution(self, X: ArrayLike) -> GaussianMixture:
        return self._distribution(self._features(X))

    def predict_outputs(self, X: ArrayLike) -> dict[str, Prediction]:
        distribution = self.predict_distribution(X)
        return {"main": Prediction(distribution.mean, distribution)}

    def _predict(self, X: Floats) -> Floats:
        return self._distribution(X).mean

    @abstractmethod
    def _distribution(self, X: Floats) -> GaussianMixture: ...


class DistributionRegressor(Regressor):
    """A regressor that predicts a distribution of any kind, beside its point forecast."""

    def predict_distribution(self, X: ArrayLike) -> Distribution:
        distribution = self._forecast(self._features(X)).distribution
        assert distribution is not None
        return distribution

    def predict_outputs(self, X: ArrayLike) -> dict[str, Prediction]:
        return {"main": self._forecast(self._features(X))}

    def _predict(self, X: Floats) -> Floats:
        return self._forecast(X).point

    @abstractmethod
    def _forecast(self, X: Floats) -> Prediction: ...


class RuleRegressor(Regressor):
    """A regressor that sends each row to one linear rule, which a person can read."""

    coef_: Floats
    """Slopes in original units, one row per rule."""
    intercept_: Floats

    def assign(self, X: ArrayLike) -> Indices:
        """The rule that predicts each row."""
        return self._assign(self._features(X))

    def _predict(self, X: Floats) -> Floats:
        rule = self._assign(X)
        return np.asarray(np.einsum("ij,ij->i", X, self.coef_[rule]) + self.intercept_[rule])

    @abstractmethod
    def _assign(self, X: Floats) -> Indices: ...


def integer_seed(random_state: Seed) -> int:
    """A seed for a generator or a library, from what scikit-learn calls a random state."""
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


def hold_out(
    train: Rows, validation: Rows | None, fraction: float, rng: np.random.Generator
) -> tuple[Rows, Rows | None]:
    """Split off a random `fraction` of the training rows, unless there are validation rows."""
    if validation is not None or fraction == 0:
        return train, validation
    order = rng.permutation(len(train.y))
    held = min(max(1, round(fraction * len(order))), len(order) - 1)
    return train.take(order[held:]), train.take(order[:held])
