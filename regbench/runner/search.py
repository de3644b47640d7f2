"""The one grid search that serves every model. It is handed no test rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.core.prediction import Prediction
from regbench.models.adapter import Adapter
from regbench.runner.task import FoldTask, candidates
from regbench.scoring.scores import rmse, validation_loss, with_spread


@dataclass(frozen=True)
class Tuned:
    """A fitted model, ready for the test rows."""

    model: Adapter
    chosen: Settings
    spreads: Mapping[str, float]
    """Each output's root mean squared residual on the validation rows, before any refit."""

    def predict(self, X: Floats) -> dict[str, Prediction]:
        return {
            name: with_spread(output, self.spreads[name]) if name in self.spreads else output
            for name, output in self.model.outputs(X).items()
        }


def tune(task: FoldTask, X: Floats, y: Floats, training_rows: int) -> Tuned:
    """Choose settings on the rows after the first `training_rows`; refit if the protocol does."""
    model_class = task.spec.load()

    def build(settings: Settings) -> Adapter:
        return Adapter(model_class, {**task.runtime, **settings})

    options, own_split = candidates(task.grid), task.spec.own_split
    settings, model = options[0], build(options[0])
    spreads: Mapping[str, float] = {}
    stop: Settings = {}
    if task.spec.searches(task.protocol, len(options)):
        settings, model, spreads = _search(build, options, X, y, training_rows, own_split)
        stop = {} if own_split else model.refit_settings()
    if own_split or (task.protocol == "holdout" and not model.needs_validation):
        model = build({**settings, **stop})
        model.fit(X.copy(), y.copy())
    if own_split:
        stop = model.refit_settings()
    searched = {name: value for name, value in settings.items() if len(task.grid[name]) > 1}
    return Tuned(model, {**searched, **stop}, spreads)


def _search(
    build: Callable[[Settings], Adapter],
    options: list[Settings],
    X: Floats,
    y: Floats,
    training_rows: int,
    own_split: bool,
) -> tuple[Settings, Adapter, dict[str, float]]:
    """The first of the settings with the least validation loss of the main output."""
    train, validation = (
        (X[:training_rows], y[:training_rows]),
        (X[training_rows:], y[training_rows:]),
    )
    X_val, y_val = validation

    def attempt(settings: Settings) -> tuple[float, Settings, Adapter, dict[str, Prediction]]:
        model = build(settings)
        # Copies, because a user's model may scale its input in place.
        model.fit(*map(np.copy, train if own_split else train + validation))
        outputs = model.outputs(X_val.copy())
        return validation_loss(next(iter(outputs.values())), y_val), settings, model, outputs

    _, settings, model, outputs = min(map(attempt, options), key=lambda tried: tried[0])
    rounding = np.finfo(np.float64).eps * np.abs(y).max()  # A perfect fit still needs a spread.
    return (
        settings,
        model,
        {name: max(rmse(each, y_val), rounding) for name, each in outputs.items()},
    )
