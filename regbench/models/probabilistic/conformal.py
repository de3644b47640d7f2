"""A conformal predictive system round any point model, from the package crepes."""

import numpy as np
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import ParameterGrid

from regbench.core.arrays import Floats
from regbench.core.cell import Settings, Shape
from regbench.core.empirical import ScaledSamples
from regbench.core.errors import ModelError, UsageError
from regbench.core.prediction import Prediction
from regbench.models.base import (
    DistributionRegressor,
    Regressor,
    Rows,
    estimator,
    hold_out,
    integer_seed,
)
from regbench.models.extras import CREPES
from regbench.models.registry import find_spec, point_models, with_defaults
from regbench.models.scaling import Scaler
from regbench.models.settings import Count, Seed, Share, Whole

_TUNING_FRACTION = 0.2


@estimator
class Conformal(DistributionRegressor):
    """A split conformal predictive system (Vovk et al. 2020), as Boström's crepes has it.

    A row's distribution is its forecast plus each calibration residual, scaled by how much the
    targets of the row's nearest neighbours vary. It has no density. The validation rows calibrate
    it, so the point model never sees them. It chooses its settings and its stopping point on a
    fifth of the training rows, and is then refitted to all the training rows.

    Parameters
    ----------
    model : A registered point model.
    tuned : Whether to search that model's grid at the `lean` budget, or to take its defaults.
    model_limit : If given, the most trees or epochs of that model.
    neighbours : Those whose targets measure a row's difficulty. With 0, all rows are alike.
    calibration_fraction : Held out to calibrate if no validation rows are given.
    random_state : Seeds the held-out rows and the point model.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from regbench.models import Conformal
    >>> X, y = load_diabetes(return_X_y=True)
    >>> model = Conformal(model="linear", random_state=0).fit(X, y)
    >>> model.predict_distribution(X[:3]).quantile(0.9).shape
    (3,)
    """

    model: str = "catboost"
    tuned: bool = True
    model_limit: Count | None = None
    neighbours: Whole = 25
    calibration_fraction: Share = 0.2
    random_state: Seed = None

    def check_settings(self) -> None:
        super().check_settings()
        if self.model not in point_models():
            raise UsageError(
                f"The model must be a point model, not {self.model!r}. "
                f"Choose from: {', '.join(point_models())}."
            )

    def _fit(self, train: Rows, validation: Rows | None) -> None:
        seed = integer_seed(self.random_state)
        rng = np.random.default_rng(seed)
        train, held = hold_out(train, validation, self.calibration_fraction, rng)
        if held is None or len(held.y) < 2:
            raise ModelError("a conformal system needs two rows or more to calibrate on")
        self.scaler_ = Scaler.of(*train)
        train, held = train.scaled(self.scaler_), held.scaled(self.scaler_)
        self.model_ = self._point_model(train, seed, rng)
        self.difficulty_ = None
        # Where the neighbours are nearly all the rows, they tell no row from another.
        if 0 < 2 * self.neighbours < len(train.y) and np.ptp(train.y) > 0:
            difficulty = CREPES.load("extras").DifficultyEstimator()
            self.difficulty_ = difficulty.fit(train.X, y=train.y, k=self.neighbours, scaler=True)
        residuals = held.y - self.model_.predict(held.X)
        system = CREPES.load().ConformalPredictiveSystem()
        self.system_ = system.fit(residuals, sigmas=self._sigmas(held.X), seed=seed)

    def _point_model(self, train: Rows, seed: int, rng: np.random.Generator) -> Regressor:
        def build(settings: Settings) -> Regressor:
            return with_defaults(self.model, self.model_limit, random_state=seed, **settings)

        spec = find_spec(self.model)
        inner, held = hold_out(train, None, _TUNING_FRACTION, rng)
        if held is None:
            return build({}).fit(*train)
        grid = spec.grid("lean", Shape(*inner.X.shape)) if self.tuned else {}
        trials = ((each, build(each).fit(*inner, *held)) for each in ParameterGrid(grid))
        settings, best = min(
            trials, key=lambda trial: mean_squared_error(held.y, trial[1].predict(held.X))
        )
        return build(settings | best.refit_settings()).fit(*train) if spec.refittable else best

    def _predict(self, X: Floats) -> Floats:
        return self.scaler_.original(self.model_.predict(self.scaler_.features(X)))

    def _forecast(self, X: Floats) -> Prediction:
        x = self.scaler_.features(X)
        point, sigmas = self.scaler_.original(self.model_.predict(x)), self._sigmas(x)
        scales = self.scaler_.y_std * (np.ones(len(x)) if sigmas is None else sigmas)
        # The package's `predict_cpds` gives the same values, as a table of quadratic size.
        return Prediction(point, ScaledSamples(point, scales, self.system_.alphas))

    def _sigmas(self, x: Floats) -> Floats | None:
        return None if self.difficulty_ is None else np.asarray(self.difficulty_.apply(x))
