"""The ngboost library's boosting loop and line search, with quicker parts plugged in."""

from math import log, pi
from typing import Any

import numpy as np
from ngboost import NGBRegressor
from ngboost.distns import Normal
from ngboost.scores import LogScore

from regbench.core.arrays import Floats
from regbench.models.probabilistic.ngboost_tree import SortedColumns, grow


class _NormalLogScore(LogScore):  # type: ignore[misc]
    """The log score in closed form, where the library calls SciPy and solves a system per row."""

    loc: Floats
    log_scale: Floats

    def score(self, y: Floats) -> Floats:
        return 0.5 * self._squared_error(y) + self.log_scale + 0.5 * log(2 * pi)

    def total_score(self, y: Floats, sample_weight: None = None) -> float:
        return float(self.score(y).sum()) / len(y)

    def grad(self, y: Floats, natural: bool = True) -> Floats:
        return np.array([self.loc - y, 0.5 - 0.5 * self._squared_error(y)]).T

    def _squared_error(self, y: Floats) -> Floats:
        return np.asarray((y - self.loc) ** 2 * np.exp(-2 * self.log_scale))


class _Normal(Normal):  # type: ignore[misc]
    """The library's Normal, without the SciPy object that it builds at each line-search step."""

    scores = (_NormalLogScore,)

    def __init__(self, params: Floats) -> None:
        self.loc, self.log_scale = params


class FastNGBRegressor(NGBRegressor):  # type: ignore[misc]
    """`NGBRegressor` for a Normal, its natural gradient, and all rows and columns at each stage.

    Features must be float32, which is what scikit-learn's trees turn them into.
    """

    def fit(self, X: Floats, *arguments: Any) -> Any:
        self._columns = SortedColumns.of(X)
        super().fit(X, *arguments)
        del self._columns
        return self

    def sample(self, X: Floats, y: Floats, weights: None, params: Floats) -> tuple[Any, ...]:
        """Select all rows and columns, as slices, so that no stage copies the features."""
        return slice(None), slice(None), X, y, weights, params

    def fit_base(self, X: Floats, gradients: Floats, weights: None = None) -> Floats:
        grown = (
            grow(self._columns, each, self.Base.max_depth, self._rng.permutation(X.shape[1]))
            for each in gradients.T
        )
        trees, fitted = zip(*grown, strict=True)
        self.base_models.append(trees)
        return np.array(fitted).T

    def _make_dist_class(self) -> type:
        return _Normal
