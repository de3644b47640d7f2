"""A model of your own: nearest neighbours that also say how unsure they are.

regbench run --paper cgclr --with examples/my_model.py:Neighbours
regbench table --paper cgclr --with examples/my_model.py:Neighbours
"""

from typing import ClassVar

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler


class Neighbours(RegressorMixin, BaseEstimator):
    tuning_grid: ClassVar = {"count": [3, 5, 10, 20]}

    def __init__(self, count=5):
        self.count = count

    def fit(self, X, y):
        self.scaler_ = StandardScaler().fit(X)
        self.index_ = NearestNeighbors(n_neighbors=self.count).fit(self.scaler_.transform(X))
        self.targets_ = np.asarray(y)
        return self

    def predict(self, X, return_std=False):
        _, rows = self.index_.kneighbors(self.scaler_.transform(X))
        nearby = self.targets_[rows]
        mean = nearby.mean(axis=1)
        # One pseudo-neighbour with the overall variance keeps the spread above zero.
        variance = (self.count * nearby.var(axis=1) + self.targets_.var()) / (self.count + 1)
        return (mean, np.sqrt(variance)) if return_std else mean
