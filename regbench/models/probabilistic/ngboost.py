"""Natural gradient boosting of a Normal's mean and spread."""

from typing import Annotated, Literal

import numpy as np
from ngboost import NGBRegressor
from pydantic import Field
from sklearn.tree import DecisionTreeRegressor

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.core.mixture import GaussianMixture
from regbench.models.base import ProbabilisticRegressor, Rows, estimator, hold_out, integer_seed
from regbench.models.probabilistic.ngboost_fast import FastNGBRegressor
from regbench.models.scaling import Scaler, is_constant
from regbench.models.settings import Count, Fraction, Positive, Seed

_MIN_STD = 1e-9  # In the target's standard deviations.


@estimator
class NGBoost(ProbabilisticRegressor):
    """NGBoost (Duan et al. 2020) from its authors' library: a Normal, fitted on the log score.

    All stages are grown, and those up to the lowest validation NLL are kept. Unlike in the
    authors' script the rows are standardised, since the library's tolerances are absolute.

    Parameters
    ----------
    n_estimators : The most stages to grow. Each has a tree for the mean and one for the spread.
    learning_rate : The factor on each stage's step.
    max_depth : Of each tree.
    validation_fraction : Held out to choose the stage count if no validation rows are given.
        With 0, every stage is kept.
    stopping : Without it, no rows are held out or watched, and every stage is kept.
    engine : "library" is `NGBRegressor` untouched. "compiled" runs its loop with a faster tree and
        score. The two differ as two seeds do: in which of two equally good cuts a node takes.
    random_state : Seeds the held-out rows and the library's generator.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import NGBoost
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = NGBoost(n_estimators=20, random_state=0).fit(X, y)
    >>> mean, std = model.predict(X[:3], return_std=True)
    >>> mean.shape, std.shape
    ((3,), (3,))
    """

    n_estimators: Count = 2000
    learning_rate: Positive = 0.01
    max_depth: Annotated[Count, Field(le=10)] = 3
    validation_fraction: Fraction = 0.2
    stopping: bool = True
    engine: Literal["compiled", "library"] = "compiled"
    random_state: Seed = None

    def refit_settings(self) -> Settings:
        return {"n_estimators": self.n_estimators_, "validation_fraction": 0.0}

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        rng = np.random.default_rng(integer_seed(self.random_state))
        seed = int(rng.integers(2**31 - 1))
        if self.stopping:
            train, validation = hold_out(train, validation, self.validation_fraction, rng)
        else:
            validation = None
        self.scaler_ = Scaler.of(*train)
        if is_constant(train.y):  # The library would start from the logarithm of zero.
            self.booster_, self.n_estimators_ = None, 1
            return
        booster = (FastNGBRegressor if self.engine == "compiled" else NGBRegressor)(
            Base=DecisionTreeRegressor(max_depth=int(self.max_depth)),
            n_estimators=self.n_estimators,
            learning_rate=self.learning_rate,
            verbose=False,
            random_state=seed,
        )
        watched = () if validation is None else self._scaled(validation)
        booster.fit(*self._scaled(train), *watched)
        if validation is not None:
            del booster.base_models[booster.best_val_loss_itr + 1 :]
        self.booster_, self.n_estimators_ = booster, len(booster.base_models)

    def _distribution(self, X: Floats) -> GaussianMixture:
        mean, std = np.zeros(len(X)), np.zeros(len(X))
        if self.booster_ is not None:
            mean, log_std = self.booster_.pred_param(self._scaled_features(X)).T
            std = np.exp(log_std)
        return self.scaler_.original_mixture(GaussianMixture.normal(mean, std.clip(_MIN_STD)))

    def _scaled(self, rows: Rows) -> Rows:
        return Rows(self._scaled_features(rows.X), self.scaler_.target(rows.y))

    def _scaled_features(self, X: Floats) -> Floats:
        return self.scaler_.features(X).astype(np.float32)
