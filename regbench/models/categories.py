"""What the estimators share whose libraries take categories, and perhaps gaps, as they are."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from regbench.core.arrays import Floats
from regbench.core.errors import UsageError
from regbench.models.base import Regressor, Rows
from regbench.models.scaling import Scaler, is_constant


class CategoryRegressor(Regressor):
    """A regressor that takes a DataFrame's columns of the dtype `category` as categories.

    Subclasses see each as codes from 0, with NaN for a gap or a label that no training row has.
    """

    _takes_gaps: ClassVar[bool] = True
    """Whether a number may be NaN too."""

    labels_: Mapping[int, Any] = MappingProxyType({})
    """The training rows' labels, by the position of their column."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._takes_gaps
        return tags

    @property
    def _categorical(self) -> list[int]:
        return list(self.labels_)

    def _rows(self, X: ArrayLike, y: ArrayLike | None, **checks: Any) -> Rows:
        if checks["reset"]:
            self.labels_ = _labels(X)
        rows = super()._rows(self._coded(X), y, ensure_all_finite="allow-nan", **checks)
        self._check_gaps(rows.X)
        return rows

    def _features(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        checks = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}
        features = np.asarray(validate_data(self, self._coded(X), reset=False, **checks))
        self._check_gaps(features)
        return features

    def _coded(self, X: Any) -> Any:
        if not self.labels_:
            return X
        coded = pd.DataFrame(X).copy()
        for position, labels in self.labels_.items():
            if position < coded.shape[1]:  # If not, scikit-learn's check says what is missing.
                codes = labels.get_indexer(coded.iloc[:, position].astype(object))
                coded.isetitem(position, np.where(codes < 0, np.nan, codes))
        return coded

    def _check_gaps(self, X: Floats) -> None:
        if not self._takes_gaps and np.isnan(np.delete(X, self._categorical, axis=1)).any():
            raise UsageError(
                f"{type(self).__name__} takes no NaN among numbers. Fill the gaps first, as "
                "scikit-learn's SimpleImputer does."
            )

    def _scaler(self, train: Rows) -> Scaler:
        """Return a scaler that leaves codes and gaps as they are."""
        X, gaps = train.X, np.isnan(train.X)
        if gaps.any():
            means = np.nansum(X, axis=0) / np.maximum((~gaps).sum(axis=0), 1)
            X = np.where(gaps, means, X)
        scaler, is_code = Scaler.of(X, train.y), np.isin(range(X.shape[1]), self._categorical)
        x_mean, x_std = np.where(is_code, 0, scaler.x_mean), np.where(is_code, 1, scaler.x_std)
        return replace(scaler, x_mean=x_mean, x_std=x_std)


def teaches_nothing(train: Rows) -> bool:
    """Return whether the target or every feature is constant, which some libraries refuse."""
    is_empty = np.isnan(train.X).all(axis=0)
    return bool(is_constant(train.y) or (is_constant(train.X) | is_empty).all())


def _labels(X: Any) -> dict[int, Any]:
    dtypes = X.dtypes if isinstance(X, pd.DataFrame) else ()
    return {
        position: X.iloc[:, position].cat.remove_unused_categories().cat.categories
        for position, dtype in enumerate(dtypes)
        if isinstance(dtype, pd.CategoricalDtype)
    }
