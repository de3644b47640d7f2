"""The interpretable mixture of experts, with a deep gate over linear experts."""

from dataclasses import replace

import numpy as np
from sklearn.utils import gen_batches

from regbench.core.arrays import Floats, Indices
from regbench.core.cell import Settings
from regbench.models.base import Rows, RuleRegressor, estimator
from regbench.models.clusterwise.coverage import Coverage, rule_count
from regbench.models.clusterwise.sime_head import SIMEHead
from regbench.models.engine.initialisers import fan_in_uniform, linear_experts
from regbench.models.engine.network import Network, weight_count
from regbench.models.engine.regressor import NetworkRegressor
from regbench.models.settings import Count, EngineName, Fraction, NonNegative, Positive, Seed, Whole


@estimator
class SIME(NetworkRegressor, RuleRegressor):
    """S-IME_d (Ismail, Arik, Yoon, Taly, Feizi and Pfister, TMLR 2023).

    A gate network weighs `k` linear experts, and a row is predicted by its top expert alone.
    Step 1 trains both by Adam, on the mixture's likelihood and the three terms below. Step 2
    freezes the experts and trains the gate on the likelihood alone, by plain gradient descent.
    The best epoch of either step is kept, by the validation error of the hard prediction.

    The gate and the schedule are CG-CLR's. What presumes rows in time order is left out: the
    smoothness loss, and the experts' past errors as inputs. The diversity loss compares experts
    over a batch, because over a single output, as in the authors' code, it has no gradient.

    Parameters
    ----------
    k : The number of experts, or a coverage budget that sets it from the training rows.
    utilisation : The paper's beta, which spreads the rows over the experts.
    diversity : The paper's gamma, which pushes the experts apart. Its tabular runs use 0.
    accuracy : The paper's lambda, on the squared error of an auxiliary output of the gate.
    width, layers, dropout : The gate's hidden layers. With no layers the gate is linear.
    learning_rate, batch_size : The step size and the rows in a batch, for both steps.
    epochs, patience : At most `epochs` passes, ending after `patience` without progress.
    gate_epochs : The limit on step 2, if it is not `epochs`.
    validation_fraction : Rows held out when `fit` is given none; 0 trains for all the epochs.
    engine : `torch` trains the same model by autograd, in place of the compiled kernels.
    device : Where to train, such as "cuda". The fitted model predicts on the CPU.
    random_state : Seeds the held-out rows, the starting weights, the batches and all noise.

    Attributes
    ----------
    coef_, intercept_ : The experts, in original units.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import SIME
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = SIME(k=3, epochs=20, random_state=0).fit(X, y)
    >>> model.coef_.shape  # A row of slopes for each rule.
    (3, 10)
    >>> model.assign(X[:3]).shape  # The rule that predicts each row.
    (3,)
    """

    k: Count | Coverage = "large"
    utilisation: NonNegative = 1.0
    diversity: NonNegative = 0.0
    accuracy: NonNegative = 1.0
    width: Count = 64
    layers: Whole = 3
    dropout: Fraction = 0.2
    learning_rate: Positive = 0.001
    batch_size: Count = 256
    epochs: Count = 10_000
    gate_epochs: Whole | None = None
    patience: Whole = 1_000
    validation_fraction: Fraction = 0.2
    engine: EngineName = "compiled"
    device: str = "cpu"
    random_state: Seed = None

    def _learn(self, train: Rows, validation: Rows | None, rng: np.random.Generator) -> None:
        (noise_rng,) = rng.spawn(1)

        def noise(shape: tuple[int, int]) -> Floats:
            return noise_rng.standard_normal(shape, np.float32)

        weights = self.utilisation, self.diversity, self.accuracy
        head = SIMEHead(noise if self.diversity else None, *weights)
        joint = self._train(self._start(train, rng), head, train, validation, rng)
        self._keep(joint)

        self.best_gate_epoch_ = 0
        if epochs := self.epochs if self.gate_epochs is None else self.gate_epochs:
            head = SIMEHead(frozen_experts=True)
            schedule = replace(self._schedule(), epochs=epochs, optimiser="sgd")
            gate = self._train(joint.network, head, train, validation, rng, schedule)
            self.validation_errors_ = joint.errors + gate.errors
            if validation is None or min(gate.errors) < min(joint.errors):
                self.network_, self.best_gate_epoch_ = gate.network, gate.epoch
        self.coef_, self.intercept_ = self.scaler_.original_rules(self.network_.head.astype(float))

    def _start(self, train: Rows, rng: np.random.Generator) -> Network:
        """Build the first network. Its last layer is zero, so all experts get the same share."""
        k = rule_count(self.k, *train.X.shape)
        widths = self._widths(train, outputs=k + 1)
        weights = fan_in_uniform(widths, rng)
        weights[weight_count(widths[:-1]) :] = 0
        return Network(widths, weights, linear_experts(k, widths[0], rng), self.dropout)

    def refit_settings(self) -> Settings:
        stop = super().refit_settings()
        return {"k": len(self.coef_), "gate_epochs": self.best_gate_epoch_, **stop}

    def _assign(self, X: Floats) -> Indices:
        x = self.scaler_.features(X)
        logits = (self.network_(x[rows])[:, :-1] for rows in gen_batches(len(x), 1024))
        return np.concatenate([block.argmax(axis=1) for block in logits])
