"""Covariate-guided clusterwise linear regression."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import gen_batches

from regbench.core.arrays import Floats, Indices
from regbench.core.cell import Settings
from regbench.core.prediction import Prediction
from regbench.models.base import Rows, RuleRegressor, estimator, hold_out, integer_seed
from regbench.models.clusterwise.codebook import CodebookHead
from regbench.models.clusterwise.coverage import Coverage, rule_count
from regbench.models.engine.network import Network, Schedule, weight_count
from regbench.models.engine.training import train_network
from regbench.models.scaling import Scaler, with_bias
from regbench.models.settings import Count, EngineName, Fraction, NonNegative, Positive, Seed, Whole


@estimator
class CGCLR(RuleRegressor):
    """CG-CLR (Bu, Kim and Lee, ICLR 2026), with the details of its authors' code.

    A proxy network gives each row its own coefficients. The row is routed to the one of `k`
    shared linear rules, the codebook, whose prediction is nearest the proxy's. One Adam optimiser
    trains both, and the epoch with the least validation error of the codebook is kept.

    Parameters
    ----------
    k : The number of rules, or a coverage budget that sets it from the training rows.
    alignment : The paper's lambda: extra weight on the gap between proxy and codebook.
    width, layers, dropout : The proxy network's hidden layers.
    epochs, patience : At most `epochs` passes, ending after `patience` without progress.
    validation_fraction : Rows held out when `fit` is given none; 0 trains for all the epochs.
    engine : `torch` trains the same model by autograd, as a `device` other than the CPU does.

    Attributes
    ----------
    coef_, intercept_ : The codebook's rules, in original units.
    """

    k: Count | Coverage = "large"
    alignment: NonNegative = 1.0
    width: Count = 64
    layers: Count = 3
    dropout: Fraction = 0.2
    learning_rate: Positive = 0.001
    batch_size: Count = 256
    epochs: Count = 10_000
    patience: Whole = 1_000
    validation_fraction: Fraction = 0.2
    engine: EngineName = "compiled"
    device: str = "cpu"
    random_state: Seed = None

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        rng = np.random.default_rng(integer_seed(self.random_state))
        train, validation = hold_out(train, validation, self.validation_fraction, rng)
        self.scaler_ = Scaler.of(*train)
        trained = train_network(
            self._start(*train.X.shape, rng),
            CodebookHead(self.alignment),
            train.scaled(self.scaler_),
            validation and validation.scaled(self.scaler_),
            Schedule(self.epochs, self.patience, self.batch_size, self.learning_rate),
            rng,
            self.engine,
            self.device,
        )
        self.network_, self.best_epoch_ = trained.network, trained.epoch
        self.validation_errors_ = trained.errors
        codebook = self.network_.head.astype(np.float64)
        self.coef_, self.intercept_ = self.scaler_.original_rules(codebook)

    def _start(self, rows: int, columns: int, rng: np.random.Generator) -> Network:
        k = rule_count(self.k, rows, columns)
        widths = (columns, *[self.width] * self.layers, columns + 1)
        weights = rng.normal(0, 0.1, weight_count(widths))
        return Network(widths, weights, rng.uniform(-1 / k, 1 / k, (k, columns + 1)), self.dropout)

    def proxy_rules(self, X: ArrayLike) -> tuple[Floats, Floats]:
        """Each row's own slopes and intercept from the proxy network, in original units."""
        return self._proxy_rules(self._features(X))

    def predict_outputs(self, X: ArrayLike) -> dict[str, Prediction]:
        X = self._features(X)
        return {"codebook": Prediction(self._predict(X)), "proxy": Prediction(self._proxy(X))}

    def refit_settings(self) -> Settings:
        return {"k": len(self.coef_), "epochs": self.best_epoch_, "validation_fraction": 0.0}

    def _proxy_rules(self, X: Floats) -> tuple[Floats, Floats]:
        return self.scaler_.original_rules(self.network_(self.scaler_.features(X)))

    def _proxy(self, X: Floats) -> Floats:
        slopes, intercepts = self._proxy_rules(X)
        return np.asarray((slopes * X).sum(axis=1) + intercepts)

    def _assign(self, X: Floats) -> Indices:
        rules = np.empty(len(X), dtype=np.intp)
        for rows in gen_batches(len(X), 1024):
            x = with_bias(self.scaler_.features(X[rows]))
            proxy = (self.network_(x[:, :-1]) * x).sum(axis=1, keepdims=True)
            rules[rows] = np.abs(x @ self.network_.head.T - proxy).argmin(axis=1)
        return rules
