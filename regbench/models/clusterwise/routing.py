"""Routing for mixtures of lines, which by themselves cannot say which line a new row is on."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from regbench.core.arrays import Floats, Indices
from regbench.models.base import Rows, RuleRegressor, integer_seed
from regbench.models.clusterwise.coverage import Coverage, rule_count
from regbench.models.scaling import Scaler, with_bias
from regbench.models.settings import Seed


class RoutedLines(NamedTuple):
    """Lines on standardised rows, and points of the feature space that each belong to one."""

    lines: Floats
    landmarks: Floats
    labels: Indices


class NearestLandmarkRegressor(RuleRegressor):
    """Predicts with the line of the nearest landmark, by distance in standardised features."""

    k: int | Coverage
    random_state: Seed

    @abstractmethod
    def _fit_lines(
        self, design: Floats, y: Floats, k: int, rng: np.random.Generator
    ) -> RoutedLines: ...

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        self.scaler_ = Scaler.of(*train)
        X, y = train.scaled(self.scaler_)
        k = min(rule_count(self.k, *X.shape), len(y))
        rng = np.random.default_rng(integer_seed(self.random_state))
        lines, landmarks, self.landmark_rules_ = self._fit_lines(with_bias(X), y, k, rng)
        self.coef_, self.intercept_ = self.scaler_.original_rules(lines)
        self.landmarks_ = KDTree(landmarks)

    def _assign(self, X: Floats) -> Indices:
        _, nearest = self.landmarks_.query(self.scaler_.features(X))
        return np.asarray(self.landmark_rules_[nearest])
