"""A network that predicts a Student-t distribution. With `heavy=False` it predicts a Normal.

regbench run --dataset diabetes --search random:10 \
    --model examples/student_t.py:StudentT --model 'examples/student_t.py:StudentT(heavy=False)'
"""

from dataclasses import dataclass
from typing import ClassVar

import torch
from scipy.stats import loguniform
from sklearn.preprocessing import StandardScaler
from torch import distributions, nn


@dataclass
class StudentT:
    heavy: bool = True
    width: int = 32
    learning_rate: float = 0.01
    epochs: int = 200
    random_state: int = 0

    search_space: ClassVar = {
        "width": [16, 32, 64],
        "learning_rate": loguniform(0.002, 0.05),
        "epochs": [25, 50, 100, 200],
    }

    def fit(self, X, y):
        torch.manual_seed(self.random_state)
        self.scaler_, self.centre_, self.unit_ = StandardScaler().fit(X), y.mean(), y.std()
        self.network_ = nn.Sequential(
            nn.Linear(X.shape[1], self.width), nn.Tanh(), nn.Linear(self.width, 3)
        ).double()
        optimiser = torch.optim.Adam(self.network_.parameters(), self.learning_rate)
        X, y = torch.tensor(self.scaler_.transform(X)), torch.tensor(y)
        for _ in range(self.epochs):
            optimiser.zero_grad()
            self._distribution(X).log_prob(y).mean().neg().backward()
            optimiser.step()
        return self

    def predict(self, X):
        return self.predict_distribution(X).mean.numpy()

    @torch.no_grad()
    def predict_distribution(self, X):
        return self._distribution(torch.tensor(self.scaler_.transform(X)))

    def _distribution(self, X):
        shift, spread, tail = self.network_(X).T
        loc = self.centre_ + self.unit_ * shift
        scale = self.unit_ * (nn.functional.softplus(spread) + 1e-3)
        if self.heavy:  # Above two degrees of freedom, the variance is finite.
            return distributions.StudentT(2 + 4 * tail.exp(), loc, scale)
        return distributions.Normal(loc, scale)
