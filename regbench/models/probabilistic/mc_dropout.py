"""Monte Carlo dropout."""

from typing import Annotated

import numpy as np
from pydantic import Field

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.core.mixture import GaussianMixture
from regbench.models.base import ProbabilisticRegressor, Rows, estimator
from regbench.models.engine.initialisers import glorot_uniform
from regbench.models.engine.network import Network, Schedule
from regbench.models.engine.regressor import NetworkRegressor
from regbench.models.neural.squared_error import SquaredErrorHead
from regbench.models.probabilistic.dropout_passes import (
    Passes,
    mixture_nll,
    pass_outputs,
    stratified_uniforms,
)
from regbench.models.settings import Count, EngineName, Fraction, NonNegative, Positive, Seed

_RELATIVE_PRECISIONS = 2 ** np.arange(-1, 20, 0.5)
"""The precisions to try, for noise from 1.4 down to 0.001 of the target's standard deviation."""


@estimator
class MCDropout(NetworkRegressor, ProbabilisticRegressor):
    """MC dropout (Gal and Ghahramani, ICML 2016), with the details of its authors' code.

    A network with dropout on its inputs and hidden units is trained on squared error, for a fixed
    number of epochs. It predicts an equal mixture of passes with dropout on, each a Normal of
    precision tau.

    The authors train once for each tau, which only sets a tiny weight penalty. Here one network
    serves them all, with the penalty of their median. That is worked out for the standardised
    target, so that the fit does not depend on the units. The authors take 10,000 passes.

    Parameters
    ----------
    tau : Precisions in the target's original units. The one with the best validation likelihood
        is kept. The default is a wide grid, relative to the target's variance.
    length_scale : The prior's. The penalty is length_scale^2 (1 - dropout) / (2 rows tau).
    width, layers, dropout : The hidden layers.
    learning_rate : Adam's step size.
    epochs, batch_size : The paper's. Its authors' later, better figures take 4,000 and 128.
    passes : The components of the predicted mixture.
    validation_fraction : Rows held out when `fit` is given none; at 0 the training rows choose tau.
    engine : `torch` trains the same model by autograd, in place of the compiled kernels.
    device : Where to train, such as "cuda". The fitted model predicts on the CPU.
    random_state : Seeds the held-out rows, the starting weights, the batches and the dropout.

    Attributes
    ----------
    tau_ : The chosen precision, in original units.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import MCDropout
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = MCDropout(epochs=5, passes=50, random_state=0).fit(X, y)
    >>> model.predict_distribution(X[:3]).means.shape  # A component for each pass.
    (3, 50)
    """

    tau: Positive | Annotated[list[Positive], Field(min_length=1)] | None = None
    length_scale: NonNegative = 0.01
    width: Count = 50
    layers: Count = 1
    dropout: Fraction = 0.05
    learning_rate: Positive = 0.001
    batch_size: Count = 32
    epochs: Count = 400
    passes: Passes = 300
    validation_fraction: Fraction = 0.2
    engine: EngineName = "compiled"
    device: str = "cpu"
    random_state: Seed = None

    def _learn(self, train: Rows, validation: Rows | None, rng: np.random.Generator) -> None:
        variance, p = self.scaler_.y_std**2, self.dropout
        taus = _RELATIVE_PRECISIONS / variance if self.tau is None else np.atleast_1d(self.tau)
        l2 = self.length_scale**2 * (1 - p) / (2 * len(train.y) * np.median(taus) * variance)
        schedule = Schedule(self.epochs, 0, self.batch_size, self.learning_rate, l2=float(l2))
        widths = self._widths(train, outputs=1)
        start = Network(widths, glorot_uniform(widths, rng), dropout=p, input_dropout=p)
        self.network_ = self._train(start, SquaredErrorHead(), train, None, rng, schedule).network
        self.masks_ = [(u >= p) / (1 - p) for u in stratified_uniforms(start, self.passes, rng)]
        self.tau_ = float(taus[self._likeliest(taus * variance, validation or train)])

    def _likeliest(self, precisions: Floats, rows: Rows) -> int:
        if len(precisions) == 1:
            return 0
        means = pass_outputs(self.network_, self.masks_, rows.X)
        return int(np.argmin([mixture_nll(means, rows.y, each**-0.5) for each in precisions]))

    def refit_settings(self) -> Settings:
        return {"tau": [self.tau_], "validation_fraction": 0.0}

    def _distribution(self, X: Floats) -> GaussianMixture:
        means = pass_outputs(self.network_, self.masks_, self.scaler_.features(X))
        return GaussianMixture(1 / means.shape[1], self.scaler_.original(means), self.tau_**-0.5)
