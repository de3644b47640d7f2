"""Covariate-guided clusterwise linear regression."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import gen_batches

from regbench.core.arrays import Floats, Indices
from regbench.core.cell import Settings
from regbench.core.prediction import Prediction
from regbench.models.base import Rows, RuleRegressor, estimator
from regbench.models.clusterwise.codebook import CodebookHead
from regbench.models.clusterwise.coverage import Coverage, rule_count
from regbench.models.clusterwise.f_test import FTest, choose_k
from regbench.models.clusterwise.refinements import em_codebook, refit_codebook, residuals
from regbench.models.engine.network import Network, weight_count
from regbench.models.engine.regressor import NetworkRegressor
from regbench.models.engine.training import Trained, train_network
from regbench.models.scaling import with_bias
from regbench.models.settings import Count, EngineName, Fraction, NonNegative, Positive, Seed, Whole


@estimator
class CGCLR(NetworkRegressor, RuleRegressor):
    """CG-CLR (Bu, Kim and Lee, ICLR 2026), with the details of its authors' code.

    A proxy network gives each row its own coefficients. The row is routed to the one of `k`
    shared linear rules, the codebook, whose prediction is nearest the proxy's. One Adam optimiser
    trains both, and the epoch with the least validation error of the codebook is kept.

    That often ends in a local minimum which predicts well with the wrong rules. To read the rules,
    set `starts`, `codebook_start` and `least_squares`, which are not in the paper.

    Parameters
    ----------
    k : The number of rules, or a coverage budget that sets it from the training rows.
        "f-test" adds rules while each is significant, up to the medium budget.
    significance : The level of that test.
    starts : Train this many times, and keep the least validation (or else training) error.
    codebook_start : "em" starts the codebook from regressions found by hard EM.
    least_squares : After training, refit each rule on the training rows that are routed to it.
    alignment : The paper's lambda: extra weight on the gap between proxy and codebook.
    width, layers, dropout : The proxy network's hidden layers.
    learning_rate, batch_size : Adam's step size, and the rows in each step.
    epochs, patience : At most `epochs` passes, ending after `patience` without progress.
    validation_fraction : Rows held out when `fit` is given none; 0 trains for all the epochs.
    engine : `torch` trains the same model by autograd, in place of the compiled kernels.
    device : Where to train, such as "cuda". The fitted model predicts on the CPU.
    random_state : Seeds the held-out rows, the starting weights, the batches and the dropout.

    Attributes
    ----------
    coef_, intercept_ : The codebook's rules, in original units.
    f_tests_ : The tests that chose `k`; empty if it was given.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import CGCLR
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = CGCLR(k=3, epochs=20, random_state=0).fit(X, y)
    >>> model.coef_.shape  # A row of slopes for each rule.
    (3, 10)
    >>> model.assign(X[:3]).shape  # The rule that predicts each row.
    (3,)
    """

    k: Count | Coverage | Literal["f-test"] = "large"
    significance: Fraction = 0.01
    starts: Count = 1
    codebook_start: Literal["random", "em"] = "random"
    least_squares: bool = False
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
        super()._fit(train, validation)
        if self.least_squares and validation is None:  # Rows held out for stopping count too.
            self.network_ = _refitted(self.network_, train.scaled(self.scaler_))
        codebook = self.network_.head.astype(np.float64)
        self.coef_, self.intercept_ = self.scaler_.original_rules(codebook)

    def _learn(self, train: Rows, validation: Rows | None, rng: np.random.Generator) -> None:
        @cache
        def best_of_starts(k: int) -> Trained:
            draws = deepcopy(rng)  # So the F-test's fit of k rules is the one that `k=k` gives.
            fits = [self.train_once(k, train, validation, draws) for _ in range(self.starts)]
            return min(fits, key=lambda fit: _squared_error(fit.network, validation or train))

        self.f_tests_: list[FTest] = []
        if self.k == "f-test":
            rows, columns = train.X.shape
            k, self.f_tests_ = choose_k(
                lambda k: _squared_error(best_of_starts(k).network, train),
                rows,
                columns,
                rule_count("medium", rows, columns),
                self.significance,
            )
        else:
            k = rule_count(self.k, *train.X.shape)
        self._keep(best_of_starts(k))

    def train_once(
        self,
        k: int,
        train: Rows,
        validation: Rows | None,
        rng: np.random.Generator,
        watch: Callable[[int, Network], None] | None = None,
    ) -> Trained:
        """Train once on standardised rows. `watch` is shown the network after every epoch."""
        start, head = self._start(k, train, rng), CodebookHead(self.alignment)
        trained = train_network(
            start, head, train, validation, self._schedule(), rng, self.engine, self.device, watch
        )
        if self.least_squares:
            return replace(trained, network=_refitted(trained.network, train))
        return trained

    def _start(self, k: int, train: Rows, rng: np.random.Generator) -> Network:
        widths = self._widths(train, outputs=train.X.shape[1] + 1)
        weights = rng.normal(0, 0.1, weight_count(widths))
        if self.codebook_start == "em":
            codebook = em_codebook(with_bias(train.X), train.y, k, rng)
        else:
            codebook = rng.uniform(-1 / k, 1 / k, (k, widths[-1]))
        return Network(widths, weights, codebook, self.dropout)

    def proxy_rules(self, X: ArrayLike) -> tuple[Floats, Floats]:
        """Each row's own slopes and intercept from the proxy network, in original units."""
        return self._proxy_rules(self._features(X))

    def predict_outputs(self, X: ArrayLike) -> dict[str, Prediction]:
        X = self._features(X)
        return {"codebook": Prediction(self._predict(X)), "proxy": Prediction(self._proxy(X))}

    def refit_settings(self) -> Settings:
        return {"k": len(self.coef_), **super().refit_settings()}

    def _proxy_rules(self, X: Floats) -> tuple[Floats, Floats]:
        return self.scaler_.original_rules(self.network_(self.scaler_.features(X)))

    def _proxy(self, X: Floats) -> Floats:
        slopes, intercepts = self._proxy_rules(X)
        return np.asarray((slopes * X).sum(axis=1) + intercepts)

    def _assign(self, X: Floats) -> Indices:
        return assign_rules(self.network_, self.scaler_.features(X))


def assign_rules(network: Network, X: Floats) -> Indices:
    """Return, for each standardised row, the rule whose prediction is nearest the proxy's."""
    rules = np.empty(len(X), dtype=np.intp)
    for rows in gen_batches(len(X), 1024):
        x = with_bias(X[rows])
        proxy = (network(x[:, :-1]) * x).sum(axis=1, keepdims=True)
        rules[rows] = np.abs(x @ network.head.T - proxy).argmin(axis=1)
    return rules


def _refitted(network: Network, rows: Rows) -> Network:
    design = with_bias(rows.X)
    proxy = np.vecdot(network(rows.X), design)
    return replace(network, head=refit_codebook(design, rows.y, proxy, network.head))


def _squared_error(network: Network, rows: Rows) -> float:
    errors = residuals(with_bias(rows.X), rows.y, network.head, assign_rules(network, rows.X))
    return float(errors @ errors)
