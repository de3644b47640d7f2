"""A soft-gated mixture of linear experts."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.utils import gen_batches

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.models.base import Rows, estimator
from regbench.models.clusterwise.coverage import Coverage, rule_count
from regbench.models.clusterwise.dense_moe_head import DenseMoEHead
from regbench.models.engine.initialisers import fan_in_uniform, linear_experts
from regbench.models.engine.network import Network
from regbench.models.engine.regressor import NetworkRegressor
from regbench.models.scaling import with_bias
from regbench.models.settings import Count, EngineName, Fraction, Positive, Seed, Whole


@estimator
class DenseMoE(NetworkRegressor):
    """The mixture of experts of Jacobs, Jordan, Nowlan and Hinton (1991), with linear experts.

    A gate network weighs `k` linear experts by a softmax, and the prediction is their weighted
    sum, in training and afterwards. It is trained on the squared error of that sum. Bu, Kim and
    Lee (ICLR 2026) give no settings for it, so the gate and the schedule are those of CG-CLR.

    Parameters
    ----------
    k : The number of experts, or a coverage budget that sets it from the training rows.
    width, layers, dropout : The gate's hidden layers. With no layers the gate is linear.
    learning_rate, batch_size : Adam's step size, and the rows in each step.
    epochs, patience : At most `epochs` passes, ending after `patience` without progress.
    validation_fraction : Rows held out when `fit` is given none; 0 trains for all the epochs.
    engine : `torch` trains the same model by autograd, in place of the compiled kernels.
    device : Where to train, such as "cuda". The fitted model predicts on the CPU.
    random_state : Seeds the held-out rows, the starting weights, the batches and the dropout.

    Attributes
    ----------
    coef_, intercept_ : The experts, in original units.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import DenseMoE
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = DenseMoE(k=4, epochs=20, random_state=0).fit(X, y)
    >>> model.gate(X[:3]).shape  # Each row's weights on the experts.
    (3, 4)
    """

    k: Count | Coverage = "large"
    width: Count = 64
    layers: Whole = 3
    dropout: Fraction = 0.2
    learning_rate: Positive = 0.001
    batch_size: Count = 256
    epochs: Count = 10_000
    patience: Whole = 1_000
    validation_fraction: Fraction = 0.2
    engine: EngineName = "compiled"
    device: str = "cpu"
    random_state: Seed = None

    def _learn(self, train: Rows, validation: Rows | None, rng: np.random.Generator) -> None:
        k = rule_count(self.k, *train.X.shape)
        widths = self._widths(train, outputs=k)
        experts = linear_experts(k, widths[0], rng)
        start = Network(widths, fan_in_uniform(widths, rng), experts, self.dropout)
        self._keep(self._train(start, DenseMoEHead(), train, validation, rng))
        self.coef_, self.intercept_ = self.scaler_.original_rules(self.network_.head.astype(float))

    def gate(self, X: ArrayLike) -> Floats:
        """Each row's weights on the experts."""
        return self._gate(self.scaler_.features(self._features(X)))

    def refit_settings(self) -> Settings:
        return {"k": len(self.coef_), **super().refit_settings()}

    def _gate(self, x: Floats) -> Floats:
        return np.asarray(softmax(self.network_(x), axis=1))

    def _predict(self, X: Floats) -> Floats:
        x = self.scaler_.features(X)
        rules = [self._gate(x[rows]) @ self.network_.head for rows in gen_batches(len(x), 1024)]
        return self.scaler_.original((np.concatenate(rules) * with_bias(x)).sum(axis=1))
