"""Gives any scikit-learn-style regressor the interface that the runner drives."""

from collections.abc import Mapping
from contextlib import suppress
from inspect import Parameter, signature
from typing import Any

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.cell import Grid, Settings
from regbench.core.empirical import Quantiles, Samples
from regbench.core.errors import ModelError, UsageError
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Prediction


class Adapter:
    """Holds one unfitted or fitted model, ours or a user's, and checks all that it predicts."""

    def __init__(self, model_class: Any, settings: Settings) -> None:
        self.model = model_class(**settings)

    def check_settings(self) -> None:
        """By the model's own rules, or scikit-learn's where it has them."""
        if hasattr(self.model, "check_settings"):
            self.model.check_settings()
        elif hasattr(self.model, "_parameter_constraints"):
            self.model._validate_params()

    @property
    def needs_validation(self) -> bool:
        parameter = self._validation_parameter()
        return parameter is not None and parameter.default is Parameter.empty

    def fit(
        self, X: Floats, y: Floats, X_val: Floats | None = None, y_val: Floats | None = None
    ) -> None:
        if X_val is not None and self._validation_parameter():
            self.model.fit(X, y, X_val=X_val, y_val=y_val)
        else:
            self.model.fit(X, y)

    def refit_settings(self) -> Settings:
        return dict(getattr(self.model, "refit_settings", dict)())

    def outputs(self, X: Floats) -> dict[str, Prediction]:
        if hasattr(self.model, "predict_outputs"):
            outputs = self.model.predict_outputs(X)
        else:
            outputs = {"main": self._predict(X)}
        return {name: _checked(prediction, len(X)) for name, prediction in outputs.items()}

    def _predict(self, X: Floats) -> Prediction:
        if hasattr(self.model, "predict_distribution"):
            return Prediction(self.model.predict(X.copy()), self.model.predict_distribution(X))
        if is_probabilistic(self.model):
            answer = self.model.predict(X, return_std=True)
            if not (isinstance(answer, tuple | list) and len(answer) == 2):
                raise ModelError("predict(X, return_std=True) must return (mean, std)")
            mean, std = (
                _per_row(answer[0], len(X), "prediction"),
                _per_row(answer[1], len(X), "spread"),
            )
            return Prediction(mean, GaussianMixture.normal(mean, std))
        return Prediction(self.model.predict(X))

    def _validation_parameter(self) -> Parameter | None:
        # scikit-learn's own boosting has these arguments, but refuses them unless it stops early.
        if self.model.fit.__module__.startswith("sklearn."):
            return None
        return signature(self.model.fit).parameters.get("X_val")


def is_probabilistic(model: Any) -> bool:
    """Whether a class or an instance predicts a distribution."""
    gives_std = "return_std" in signature(model.predict).parameters
    return gives_std or hasattr(model, "predict_distribution")


def setting_names(model_class: Any) -> list[str]:
    """A class's settings, with those that it passes on to a base class as keywords."""
    parameters = signature(model_class).parameters.values()
    names = [each.name for each in parameters if each.kind is not Parameter.VAR_KEYWORD]
    if len(names) < len(parameters) and hasattr(model_class, "get_params"):
        with suppress(TypeError):  # It has a setting without a default.
            names += model_class().get_params(deep=False)
    return names


def declared_grid(model_class: Any) -> Grid:
    """The class attribute `tuning_grid`."""
    grid = getattr(model_class, "tuning_grid", {})
    if isinstance(grid, Mapping) and all(
        np.iterable(v) and not isinstance(v, str) for v in grid.values()
    ):
        return {name: list(values) for name, values in grid.items()}
    raise UsageError(
        f"{model_class.__name__}.tuning_grid must map each setting to a list of values."
    )


def _checked(prediction: Prediction, rows: int) -> Prediction:
    distribution = prediction.distribution
    if distribution is not None:
        if not isinstance(distribution, GaussianMixture | Samples | Quantiles):
            raise ModelError(
                "predict_distribution must return regbench's GaussianMixture, Samples or "
                f"Quantiles, not {type(distribution).__name__}"
            )
        if len(distribution) != rows:
            raise ModelError(f"its distribution has {len(distribution)} rows, not {rows}")
    point = _per_row(prediction.point, rows, "prediction")
    return Prediction(point, distribution, prediction.from_residuals)


def _per_row(values: Any, rows: int, kind: str) -> Floats:
    array = np.asarray(values, dtype=np.float64)
    if array.shape != (rows,):
        raise ModelError(f"its {kind} has the shape {array.shape}, not ({rows},)")
    if bad := np.count_nonzero(~np.isfinite(array)):
        raise ModelError(f"its {kind} is NaN or infinite in {bad} of {rows} rows")
    return array
