"""Carries out a search, and the refit after it. It is handed no test rows."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from math import isfinite

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.cell import Settings
from regbench.core.prediction import Prediction
from regbench.core.records import Trial
from regbench.models import pruning
from regbench.models.adapter import Adapter
from regbench.models.encoding import Encoding
from regbench.models.seeds import seeded, with_runtime
from regbench.runner.folders import Scratch
from regbench.runner.task import FoldTask
from regbench.scoring.scores import rmse, validation_loss, with_spread


@dataclass(frozen=True)
class Tuned:
    """A fitted model, ready for the test rows."""

    model: Adapter
    chosen: Settings
    spreads: Mapping[str, float]
    """Each output's root mean squared residual on the validation rows, before any refit."""
    trials: Sequence[Trial] = ()
    rows: int = 0
    """The number of rows that the model was given to train on."""
    settings: Settings = field(default_factory=dict)
    """All the settings of the best attempt."""
    validation: Mapping[str, Prediction] = field(default_factory=dict)
    """The best attempt's outputs on the validation rows."""

    def predict(self, X: Floats) -> dict[str, Prediction]:
        return {
            name: with_spread(output, self.spreads[name]) if name in self.spreads else output
            for name, output in self.model.outputs(X).items()
        }


@dataclass(frozen=True)
class _Attempt:
    settings: Settings
    model: Adapter
    outputs: Mapping[str, Prediction]
    """The model's outputs on the validation rows."""
    loss: float
    """The validation loss of the main output."""


def tune(
    task: FoldTask,
    X: Floats,
    y: Floats,
    training_rows: int,
    scratch: Scratch | None = None,
    encoding: Encoding | None = None,
    settings: Settings | None = None,
) -> Tuned:
    """Choose settings on the rows after the first `training_rows`; refit if the protocol does.

    With an `encoding`, `X` and the rows that are predicted later may have gaps. Given
    `settings`, there is no search.
    """
    model_class, own_split = task.spec.load(), task.spec.own_split
    if task.spec.is_external:
        model_class = partial(seeded, model_class, task.seed)

    def build(settings: Settings) -> Adapter:
        surroundings = scratch.new_fit().entered if scratch else nullcontext
        return Adapter(model_class, with_runtime(settings, task.runtime), surroundings, encoding)

    candidates = task.resolved.candidates(task.seed) if settings is None else [settings]
    if task.spec.needs_search(task.refits, len(candidates)):
        tuned = _search(task, build, candidates, X, y, training_rows)
    else:
        tuned = Tuned(build(candidates[0]), {}, {}, settings=candidates[0])
    model, rows = tuned.model, training_rows
    stop = model.refit_settings() if tuned.spreads and not own_split else {}
    if task.refits and not model.needs_validation:
        model, rows = build({**tuned.settings, **stop}), len(y)
        stop = {**stop, **model.stop_where(tuned.model)}
        model.fit(X.copy(), y.copy())
    if own_split:
        stop = model.refit_settings()
    return replace(tuned, model=model, chosen={**tuned.chosen, **stop}, rows=rows)


def _search(
    task: FoldTask,
    build: Callable[[Settings], Adapter],
    candidates: Sequence[Settings],
    X: Floats,
    y: Floats,
    training_rows: int,
) -> Tuned:
    """Fit the candidates as the search directs, and return the best."""
    train, (X_val, y_val) = (
        (X[:training_rows], y[:training_rows]),
        (X[training_rows:], y[training_rows:]),
    )
    splits_itself = task.spec.own_split and task.refits
    shared = _shared(candidates)
    trials: list[Trial] = []

    def varied(settings: Settings) -> Settings:
        return {name: value for name, value in settings.items() if shared.get(name) != repr(value)}

    def attempt(settings: Settings) -> _Attempt:
        start, model = time.process_time(), build(settings)
        # Copies, because a user's model may scale its input in place.
        model.fit(*map(np.copy, train if splits_itself else (*train, X_val, y_val)))
        outputs = model.outputs(X_val.copy())
        loss = validation_loss(next(iter(outputs.values())), y_val)
        trials.append(_trial(varied(settings), loss, time.process_time() - start))
        return _Attempt(settings, model, outputs, loss)

    best = task.resolved.search.choose(candidates, attempt)
    rounding = np.finfo(np.float64).eps * np.abs(y).max()  # A perfect fit still needs a spread.
    spreads = {name: max(rmse(each, y_val), rounding) for name, each in best.outputs.items()}
    told = trials if len(candidates) > 1 else []
    chosen = varied(best.settings)
    return Tuned(best.model, chosen, spreads, told, settings=best.settings, validation=best.outputs)


def _trial(settings: Settings, loss: float, seconds: float) -> Trial:
    dropped_after = None
    if fit := pruning.current():
        seconds -= fit.paused_seconds
        dropped_after = fit.steps if fit.dropped else None
    short_loss = float(f"{loss:.6g}") if isfinite(loss) else None
    return Trial(settings, short_loss, round(seconds, 4), dropped_after)


def _shared(candidates: Sequence[Settings]) -> dict[str, str]:
    """Return the settings that are the same in all of them, each with the `repr` of its value."""
    first, *others = candidates
    return {
        name: repr(value)
        for name, value in first.items()
        if all(name in other and repr(other[name]) == repr(value) for other in others)
    }
