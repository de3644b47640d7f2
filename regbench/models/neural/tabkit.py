"""RealMLP and TabM, from the package PyTabKit."""

import logging
import warnings
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from typing import Annotated, Any, Literal

import numpy as np
import torch
from pydantic import Field

from regbench.core.arrays import Floats
from regbench.models.base import Rows, estimator, hold_out, integer_seed
from regbench.models.categories import CategoryRegressor, teaches_nothing
from regbench.models.extras import PYTABKIT
from regbench.models.neural.realmlp_training import Peaks, train_realmlp
from regbench.models.settings import Count, Fraction, NonNegative, Positive, Seed, Share, Whole
from regbench.models.threads import limit_threads


class TabKitRegressor(CategoryRegressor):
    """The base of PyTabKit's models, which get standardised numbers and encode categories."""

    _takes_gaps = False

    validation_fraction: float
    device: str
    n_jobs: int
    random_state: Seed

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        seed = integer_seed(self.random_state)
        rng = np.random.default_rng(seed)
        train, validation = hold_out(train, validation, self.validation_fraction, rng)
        self.scaler_, self.network_ = self._scaler(train), None
        if teaches_nothing(train):
            return
        scaled = train.scaled(self.scaler_)
        held = None if validation is None else validation.scaled(self.scaler_)
        is_category = [column in self.labels_ for column in range(train.X.shape[1])]
        with _quietly(), torch.random.fork_rng(devices=[]):  # The package reseeds PyTorch.
            network = self._network(device=self.device, n_threads=self.n_jobs, random_state=seed)
            self.network_ = network.fit(
                *scaled, *(held or ()), cat_indicator=is_category if self.labels_ else None
            )
            self._train_further(scaled, held, rng)
        self._move(self.network_, "cpu")

    def _train_further(
        self, train: Rows, validation: Rows | None, rng: np.random.Generator
    ) -> None:
        """Do any training that `_network` has left out."""

    def _move(self, network: Any, device: str) -> None:
        network.to(device)

    def _predict(self, X: Floats) -> Floats:
        if self.network_ is None:
            return np.full(len(X), self.scaler_.y_mean)
        with _quietly():
            forecast = self.network_.predict(self.scaler_.features(X))
        return self.scaler_.original(np.asarray(forecast, np.float64).reshape(len(X)))

    @abstractmethod
    def _network(self, **runtime: Any) -> Any: ...


@estimator
class RealMLP(TabKitRegressor):
    """RealMLP-TD (Holzmüller, Grinsztajn and Steinwart 2024), with its authors' defaults.

    As in its paper, it is not refitted. Its learning rate runs in cycles, so a refit that stopped
    at the same epoch could end in the middle of one, with a large error.

    Parameters
    ----------
    layers, width, dropout : The hidden layers.
    learning_rate, weight_decay : At the peaks of their schedules.
    embedding_scale : Of the frequencies that embed each feature: the package's `plr_sigma`.
    epochs : The length of the schedules. The best epoch on the validation rows is kept.
    validation_fraction : Rows held out when `fit` is given none.
    engine : "library" is the package untouched, which a GPU always uses. "compiled" takes the same
        steps faster. The two differ as two seeds do: in the batches and in the dropout.
    device : Where to train, such as "cuda". The fitted model predicts on the CPU.
    n_jobs : The threads to use.
    random_state : Seeds the held-out rows, the starting weights and the batches.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import RealMLP
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = RealMLP(epochs=2, random_state=0).fit(X, y)
    >>> model.predict(X[:3]).shape
    (3,)
    """

    layers: Count = 3
    width: Count = 256
    dropout: Fraction = 0.15
    learning_rate: Positive = 0.2
    weight_decay: NonNegative = 0.02
    embedding_scale: Positive = 0.1
    epochs: Count = 256
    validation_fraction: Fraction = 0.2
    engine: Literal["compiled", "library"] = "compiled"
    device: str = "cpu"
    n_jobs: Count = 1
    random_state: Seed = None

    @property
    def _is_compiled(self) -> bool:
        return self.engine == "compiled" and self.device == "cpu"

    def _train_further(
        self, train: Rows, validation: Rows | None, rng: np.random.Generator
    ) -> None:
        if self._is_compiled:
            peaks = Peaks(self.learning_rate, self.weight_decay, self.dropout)
            with limit_threads(self.n_jobs):
                train_realmlp(self.network_, train, validation, self.epochs, peaks, rng)

    def _network(self, **runtime: Any) -> Any:
        return PYTABKIT.load().RealMLP_TD_Regressor(
            hidden_sizes=[self.width] * self.layers,
            p_drop=self.dropout,
            lr=self.learning_rate,
            wd=self.weight_decay,
            plr_sigma=self.embedding_scale,
            n_epochs=0 if self._is_compiled else self.epochs,
            val_fraction=0.0,
            **runtime,
        )


@estimator
class TabM(TabKitRegressor):
    """TabM (Gorishniy, Kotelnikov and Babenko 2025), with PyTabKit's defaults.

    The package cannot train it without validation rows, so it is never refitted.

    Parameters
    ----------
    architecture : "tabm-mini" shares all but the first layer's weights between members.
    members : The networks that share their weights.
    layers, width, dropout : The hidden layers. None is three, or two with embeddings.
    bins : If given, each feature is embedded piecewise linearly, over so many.
    learning_rate : AdamW's step size.
    epochs, patience : At most `epochs` passes, ending after `patience` without progress.
    validation_fraction : Rows held out when `fit` is given none.
    device : Where to train, such as "cuda". The fitted model predicts on the CPU.
    n_jobs : The threads to use.
    random_state : Seeds the held-out rows, the starting weights and the batches.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import TabM
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = TabM(width=16, epochs=2, random_state=0).fit(X, y)
    >>> model.predict(X[:3]).shape
    (3,)
    """

    architecture: Literal["tabm", "tabm-mini"] = "tabm"
    members: Count = 32
    layers: Count | None = None
    width: Count = 512
    dropout: Fraction = 0.1
    bins: Annotated[int, Field(ge=2)] | None = None
    learning_rate: Positive = 0.002
    epochs: Count = 1_000_000
    patience: Whole = 16
    validation_fraction: Share = 0.2
    device: str = "cpu"
    n_jobs: Count = 1
    random_state: Seed = None

    def _move(self, network: Any, device: str) -> None:
        """Move the fitted parts one by one, since the package's `to` only warns for TabM."""
        for fitted in network.alg_interface_.sub_split_interfaces:
            fitted.model_.to(device)
            fitted.num_col_mask_ = fitted.num_col_mask_.to(device)
            fitted.device_ = torch.device(device)

    def _network(self, **runtime: Any) -> Any:
        return PYTABKIT.load().TabM_D_Regressor(
            arch_type=self.architecture,
            tabm_k=self.members,
            n_blocks=self.layers,
            d_block=self.width,
            dropout=self.dropout,
            num_emb_type="pwl" if self.bins else "none",
            num_emb_n_bins=self.bins or 2,
            lr=self.learning_rate,
            n_epochs=self.epochs,
            patience=self.patience,
            **runtime,
        )


@contextmanager
def _quietly() -> Iterator[None]:
    """Silence the package and Lightning, which print, log and warn at every fit."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(StringIO()):
            yield
    finally:
        logging.disable(before)
