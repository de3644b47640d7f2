"""Bayesian linear regression on random Fourier features: a small, quick probabilistic model.

regbench run --paper uci --with examples/random_features.py:RandomFeatures
"""

from dataclasses import dataclass

import numpy as np


@dataclass
class RandomFeatures:
    features: int = 64
    length_scale: float = 3.0
    linear: bool = True
    """Keep the inputs themselves beside the random features."""
    random_state: int = 0

    def fit(self, X, y):
        generator = np.random.default_rng(self.random_state)
        self.centre_, self.unit_, self.mean_ = X.mean(axis=0), X.std(axis=0) + 1e-12, y.mean()
        self.frequencies_ = generator.normal(0, 1 / self.length_scale, (X.shape[1], self.features))
        self.phases_ = generator.uniform(0, 2 * np.pi, self.features)
        design = self._design(X)
        self.covariance_ = np.linalg.inv(design.T @ design + 0.1 * np.eye(design.shape[1]))
        self.weights_ = self.covariance_ @ (design.T @ (y - self.mean_))
        self.noise_ = np.var(y - self.mean_ - design @ self.weights_)
        return self

    def predict(self, X, return_std=False):
        design = self._design(X)
        mean = self.mean_ + design @ self.weights_
        variance = self.noise_ * (1 + ((design @ self.covariance_) * design).sum(axis=1))
        return (mean, np.sqrt(variance)) if return_std else mean

    def _design(self, X):
        scaled = (X - self.centre_) / self.unit_
        waves = np.cos(scaled @ self.frequencies_ + self.phases_)
        return np.hstack([waves, scaled]) if self.linear else waves
