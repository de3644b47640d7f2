"""Concrete dropout."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import expit, logit

from regbench.core.arrays import Floats
from regbench.core.mixture import GaussianMixture
from regbench.models.base import ProbabilisticRegressor, Rows, estimator
from regbench.models.engine.initialisers import glorot_uniform
from regbench.models.engine.network import Network
from regbench.models.engine.regressor import NetworkRegressor
from regbench.models.engine.training import Trained, run_epochs
from regbench.models.probabilistic.concrete_dropout_engine import (
    CompiledConcreteEngine,
    ConcreteEngine,
    concrete_masks,
    noise_std,
)
from regbench.models.probabilistic.dropout_passes import Passes, pass_outputs, stratified_uniforms
from regbench.models.settings import Count, EngineName, Fraction, NonNegative, Positive, Seed, Whole

_LAST_EPOCHS = 20


@estimator
class ConcreteDropout(NetworkRegressor, ProbabilisticRegressor):
    """Concrete dropout (Gal, Hron and Kendall, NeurIPS 2017), with the loss of its authors' code.

    The inputs of each layer have their own dropout rate, which is learned through a continuous
    relaxation of the mask, as is one level of noise. The prediction is an equal mixture of passes
    with dropout on, each a Normal with that noise.

    The authors' code does not hold their runs on these datasets. Here the epoch with the best
    validation likelihood is kept. Without validation rows, as in a refit, the training rows choose
    among the last 20 epochs, because the error can swing tenfold from one epoch to the next.

    Parameters
    ----------
    dropout : Every layer's rate at the start.
    length_scale : The prior's. Each layer's penalty has length_scale^2 / rows on its weights.
    width, layers : The hidden layers.
    learning_rate, batch_size : Adam's step size, and the rows in each step.
    epochs, patience : At most `epochs` passes, ending after `patience` without progress.
    passes : The components of the predicted mixture.
    validation_fraction : Rows held out when `fit` is given none; 0 trains for all the epochs.
    engine : `torch` trains the same model by autograd, as a `device` other than the CPU does.
    device : Where to train, such as "cuda". The fitted model predicts on the CPU.
    random_state : Seeds the held-out rows, the starting weights, the batches and the dropout.

    Attributes
    ----------
    dropout_ : The learned rates, the features' first.
    noise_std_ : The learned noise, in original units.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import ConcreteDropout
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = ConcreteDropout(epochs=5, passes=50, random_state=0).fit(X, y)
    >>> model.predict_distribution(X[:3]).means.shape  # A component for each pass.
    (3, 50)
    """

    dropout: Annotated[float, Field(gt=0, lt=1)] = 0.1
    length_scale: NonNegative = 0.0001
    width: Count = 50
    layers: Count = 2
    learning_rate: Positive = 0.001
    batch_size: Count = 20
    epochs: Count = 4_000
    patience: Whole = 200
    passes: Passes = 300
    validation_fraction: Fraction = 0.2
    engine: EngineName = "compiled"
    device: str = "cpu"
    random_state: Seed = None

    def _learn(self, train: Rows, validation: Rows | None, rng: np.random.Generator) -> None:
        widths = self._widths(train, outputs=1)
        head = np.append(np.full(self.layers + 1, logit(self.dropout)), 0.0)
        start = Network(widths, glorot_uniform(widths, rng), head)
        uniforms = stratified_uniforms(start, self.passes, rng)
        engine = self._engine()(
            start, train, validation, self.length_scale, self.learning_rate, rng, self.device
        )
        if validation is None:
            self._keep(self._best_of_last_epochs(engine, len(train.y), rng))
        else:
            self._keep(run_epochs(engine, len(train.y), len(validation.y), self._schedule(), rng))
        self.masks_ = concrete_masks(self.network_, uniforms)
        self.dropout_ = expit(self.network_.head[:-1])
        self.noise_std_ = noise_std(self.network_) * self.scaler_.y_std

    def _best_of_last_epochs(
        self, engine: ConcreteEngine, rows: int, rng: np.random.Generator
    ) -> Trained:
        """Train for all the epochs. An engine without validation rows scores its training rows."""
        unscored = max(0, self.epochs - _LAST_EPOCHS)
        if unscored:
            run_epochs(engine, rows, 0, replace(self._schedule(), epochs=unscored), rng)
        last = replace(self._schedule(), epochs=self.epochs - unscored, patience=_LAST_EPOCHS)
        best = run_epochs(engine, rows, rows, last, rng)
        return Trained(best.network, unscored + best.epoch, errors=[])

    def _engine(self) -> type[ConcreteEngine]:
        if self.engine == "compiled" and self.device == "cpu":
            return CompiledConcreteEngine

        from regbench.models.probabilistic.concrete_dropout_torch import TorchConcreteEngine

        return TorchConcreteEngine

    def _distribution(self, X: Floats) -> GaussianMixture:
        means = pass_outputs(self.network_, self.masks_, self.scaler_.features(X))
        return GaussianMixture(1 / means.shape[1], self.scaler_.original(means), self.noise_std_)
