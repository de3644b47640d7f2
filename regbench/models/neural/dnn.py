"""A plain ReLU network."""

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.base import Rows, estimator
from regbench.models.engine.initialisers import fan_in_uniform
from regbench.models.engine.network import Network
from regbench.models.engine.regressor import NetworkRegressor
from regbench.models.neural.squared_error import SquaredErrorHead
from regbench.models.settings import Count, EngineName, Fraction, Positive, Seed, Whole


@estimator
class DNN(NetworkRegressor):
    """The DNN baseline of Bu, Kim and Lee (ICLR 2026): ReLU layers with dropout, on squared error.

    The paper gives only the grid and the stopping rule. The optimiser (Adam), its rate and the
    batch size are CG-CLR's, and the weights start as PyTorch's do.

    Parameters
    ----------
    width, layers, dropout : The hidden layers.
    learning_rate, batch_size : Adam's step size, and the rows in each step.
    epochs, patience : At most `epochs` passes, ending after `patience` without progress.
    validation_fraction : Rows held out when `fit` is given none; 0 trains for all the epochs.
    engine : `torch` trains the same model by autograd, in place of the compiled kernels.
    device : Where to train, such as "cuda". The fitted model predicts on the CPU.
    random_state : Seeds the held-out rows, the starting weights, the batches and the dropout.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import DNN
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = DNN(epochs=20, random_state=0).fit(X, y)
    >>> model.predict(X[:3]).shape
    (3,)
    """

    width: Count = 128
    layers: Count = 3
    dropout: Fraction = 0.1
    learning_rate: Positive = 0.001
    batch_size: Count = 256
    epochs: Count = 10_000
    patience: Whole = 1_000
    validation_fraction: Fraction = 0.2
    engine: EngineName = "compiled"
    device: str = "cpu"
    random_state: Seed = None

    def _learn(self, train: Rows, validation: Rows | None, rng: np.random.Generator) -> None:
        widths = self._widths(train, outputs=1)
        start = Network(widths, fan_in_uniform(widths, rng), dropout=self.dropout)
        self._keep(self._train(start, SquaredErrorHead(), train, validation, rng))

    def _predict(self, X: Floats) -> Floats:
        return self.scaler_.original(self.network_(self.scaler_.features(X))[:, 0])
