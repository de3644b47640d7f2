"""What the estimators on the trainer share: held-out rows, scaling and the stopping point."""

from abc import abstractmethod

import numpy as np

from regbench.core.cell import Settings
from regbench.models.base import Regressor, Rows, hold_out, integer_seed
from regbench.models.engine.network import Head, Network, Schedule
from regbench.models.engine.training import Trained, train_network
from regbench.models.scaling import Scaler
from regbench.models.settings import EngineName, Seed


class NetworkRegressor(Regressor):
    """The base of the networks. A subclass declares the settings below, and learns in z units."""

    width: int
    layers: int
    learning_rate: float
    batch_size: int
    epochs: int
    patience: int
    validation_fraction: float
    engine: EngineName
    device: str
    random_state: Seed

    network_: Network

    def refit_settings(self) -> Settings:
        return {"epochs": self.best_epoch_, "validation_fraction": 0.0}

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        rng = np.random.default_rng(integer_seed(self.random_state))
        train, validation = hold_out(train, validation, self.validation_fraction, rng)
        self.scaler_ = Scaler.of(*train)
        self._learn(train.scaled(self.scaler_), validation and validation.scaled(self.scaler_), rng)

    @abstractmethod
    def _learn(self, train: Rows, validation: Rows | None, rng: np.random.Generator) -> None: ...

    def _widths(self, train: Rows, outputs: int) -> tuple[int, ...]:
        return (train.X.shape[1], *[self.width] * self.layers, outputs)

    def _schedule(self) -> Schedule:
        return Schedule(self.epochs, self.patience, self.batch_size, self.learning_rate)

    def _train(
        self,
        network: Network,
        head: Head,
        train: Rows,
        validation: Rows | None,
        rng: np.random.Generator,
        schedule: Schedule | None = None,
    ) -> Trained:
        schedule = schedule or self._schedule()
        return train_network(
            network, head, train, validation, schedule, rng, self.engine, self.device
        )

    def _keep(self, trained: Trained) -> None:
        self.network_, self.best_epoch_ = trained.network, trained.epoch
        self.validation_errors_ = trained.errors
