"""Deep ensembles."""

import numpy as np
from numpy.typing import ArrayLike

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.core.mixture import GaussianMixture
from regbench.models.base import ProbabilisticRegressor, Rows, estimator
from regbench.models.engine.initialisers import fan_in_uniform
from regbench.models.engine.network import Network, Schedule
from regbench.models.engine.regressor import NetworkRegressor
from regbench.models.probabilistic.deep_ensemble_head import NormalHead, variance
from regbench.models.settings import Count, EngineName, Positive, Seed


@estimator
class DeepEnsemble(NetworkRegressor, ProbabilisticRegressor):
    """Deep ensembles (Lakshminarayanan, Pritzel and Blundell, NeurIPS 2017).

    Each member predicts a mean and a variance, and is trained on their likelihood for a fixed
    number of epochs. All see every row, and differ only in starting weights and shuffling. The
    prediction is one Normal with the mean and variance of the members' equal mixture.

    The paper's optional adversarial training is left out.

    Parameters
    ----------
    members : The number of networks.
    width, layers : Each one's hidden layers.
    learning_rate, batch_size : Adam's step size, and the rows in each step.
    epochs : Each member's passes over the rows.
    engine : `torch` trains the same model by autograd, in place of the compiled kernels.
    device : Where to train, such as "cuda". The fitted model predicts on the CPU.
    random_state : Seeds the members' starting weights and batches.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import DeepEnsemble
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = DeepEnsemble(members=2, epochs=5, random_state=0).fit(X, y)
    >>> mean, std = model.predict(X[:3], return_std=True)
    >>> mean.shape, std.shape
    ((3,), (3,))
    """

    members: Count = 5
    width: Count = 50
    layers: Count = 1
    learning_rate: Positive = 0.1
    batch_size: Count = 100
    epochs: Count = 40
    engine: EngineName = "compiled"
    device: str = "cpu"
    random_state: Seed = None

    validation_fraction = 0.0  # Not a setting: a fit chooses nothing.

    def _learn(self, train: Rows, validation: Rows | None, rng: np.random.Generator) -> None:
        widths = self._widths(train, outputs=2)
        schedule = Schedule(self.epochs, 0, self.batch_size, self.learning_rate)
        starts = (Network(widths, fan_in_uniform(widths, rng)) for _ in range(self.members))
        self.networks_ = [
            self._train(start, NormalHead(), train, None, rng, schedule).network for start in starts
        ]

    def predict_members(self, X: ArrayLike) -> GaussianMixture:
        """The members' own Normals, as the components of a mixture."""
        return self._members(self._features(X))

    def refit_settings(self) -> Settings:
        return {}

    def _members(self, X: Floats) -> GaussianMixture:
        x = self.scaler_.features(X)
        means, raw = np.transpose([network(x) for network in self.networks_])
        mixture = GaussianMixture(1 / len(self.networks_), means, np.sqrt(variance(raw)))
        return self.scaler_.original_mixture(mixture)

    def _distribution(self, X: Floats) -> GaussianMixture:
        members = self._members(X)
        return GaussianMixture.normal(members.mean, members.std)
