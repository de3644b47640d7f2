"""Gives any scikit-learn-style regressor the interface that the runner drives."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from inspect import Parameter
from typing import Any

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.core.errors import ModelError
from regbench.core.mixture import GaussianMixture
from regbench.core.prediction import Prediction
from regbench.distributions import as_distribution
from regbench.distributions.continuous import Continuous
from regbench.distributions.rows import per_row
from regbench.models.early_stopping import fit_with_stopping, stop_where, stops_early
from regbench.models.encoding import Encoding, Frames
from regbench.models.inspection import (
    distribution_method,
    gives_spread,
    is_probabilistic,
    transforms_target,
    unwrapped,
    validation_parameter,
    validation_target,
)
from regbench.models.library_distributions import in_original_units
from regbench.models.spec import Form

Surroundings = Callable[[], AbstractContextManager[None]]


class Adapter:
    """Holds one unfitted or fitted model, ours or a user's, and checks all that it predicts.

    `model_class` is a class, or any other callable that takes the settings as keywords.
    The model is made, fitted and asked for predictions inside `surroundings`. With an
    `encoding`, rows may have gaps, and the model gets them in the form that it takes.
    """

    def __init__(
        self,
        model_class: Any,
        settings: Settings,
        surroundings: Surroundings = nullcontext,
        encoding: Encoding | None = None,
    ) -> None:
        self._surroundings, self._encoding = surroundings, encoding
        self._frames: Frames | None = None
        with surroundings():
            self.model = model_class(**settings)
            self.form: Form = encoding.form_for(self.model) if encoding else "array"

    def check_settings(self) -> None:
        """Check the settings by the model's own rules, or by scikit-learn's where it has them."""
        if hasattr(self.model, "check_settings"):
            self.model.check_settings()
        elif hasattr(self.model, "_parameter_constraints"):
            self.model._validate_params()

    @property
    def needs_validation(self) -> bool:
        parameter = validation_parameter(self.model)
        return parameter is not None and parameter.default is Parameter.empty

    def fit(
        self, X: Floats, y: Floats, X_val: Floats | None = None, y_val: Floats | None = None
    ) -> None:
        if self._encoding and self.form != "array":
            self._frames = Frames(self._encoding.schema, X, X_val)
        rows = self._given(X)
        with self._surroundings():
            if X_val is not None and validation_parameter(self.model):
                target = {validation_target(self.model): y_val}
                self.model.fit(rows, y, X_val=self._given(X_val), **target)
            elif X_val is not None and y_val is not None and stops_early(self.model):
                fit_with_stopping(self.model, rows, y, self._given(X_val), y_val)
            else:
                self.model.fit(rows, y)

    def stop_where(self, trial: "Adapter") -> Settings:
        """Give a booster, before its refit, the number of trees at which its trial stopped."""
        if not stops_early(self.model):
            return {}
        return {"n_estimators": stop_where(trial.model, self.model)}

    def refit_settings(self) -> Settings:
        return dict(getattr(self.model, "refit_settings", dict)())

    def outputs(self, X: Floats) -> dict[str, Prediction]:
        X = self._filled(X)
        return self._frames.ask(self._outputs, X) if self._frames else self._outputs(X)

    def _outputs(self, rows: Any) -> dict[str, Prediction]:
        count = len(rows)
        with self._surroundings():
            if hasattr(self.model, "predict_outputs"):
                outputs = self.model.predict_outputs(rows)
            else:
                outputs = {"main": _predict(self.model, rows)}
        return {name: _checked(prediction, count) for name, prediction in outputs.items()}

    def _given(self, X: Floats) -> Any:
        return self._frames.of(self._filled(X)) if self._frames else self._filled(X)

    def _filled(self, X: Floats) -> Floats:
        """Fill the gaps, unless the model takes them."""
        return self._encoding.filled(X) if self._encoding and self.form != "frame" else X


def _predict(model: Any, X: Any) -> Prediction:
    if not is_probabilistic(model):
        return Prediction(model.predict(X))
    rows = X.shape[0]
    transformers, model = unwrapped(model)
    for transformer in transformers:
        X = transformer.transform(X)
    if transforms_target(model):
        inner = _checked(_predict(model.regressor_, X.copy()), rows).distribution
        carried = None if inner is None else in_original_units(inner, model.transformer_)
        return Prediction(model.predict(X), carried)
    if gives_spread(model) and not hasattr(model, "predict_distribution"):
        return _normal(model.predict(X, return_std=True), rows)
    return Prediction(model.predict(X.copy()), distribution_method(model)(X))


def _normal(answer: Any, rows: int) -> Prediction:
    if not (isinstance(answer, tuple | list) and len(answer) == 2):
        raise ModelError("predict(X, return_std=True) must return (mean, std)")
    mean, std = _finite(answer[0], rows, "prediction"), _finite(answer[1], rows, "spread")
    if not std.any():  # A point model's way to say that it has no spread.
        return Prediction(mean)
    return Prediction(mean, GaussianMixture.normal(mean, std))


def _checked(prediction: Prediction, rows: int) -> Prediction:
    predicted = prediction.distribution
    is_ready = predicted is None or isinstance(predicted, Continuous)
    distribution = predicted if is_ready else as_distribution(predicted, rows)
    point = _finite(prediction.point, rows, "prediction")
    return Prediction(point, distribution, prediction.from_residuals)


def _finite(values: Any, rows: int, kind: str) -> Floats:
    array = per_row(values, rows, kind)
    if bad := np.count_nonzero(~np.isfinite(array)):
        raise ModelError(f"its {kind} is NaN or infinite in {bad} of {rows} rows")
    return array
