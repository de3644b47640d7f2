"""Fits one fold, and scores it. This is what a worker process runs."""

import errno
import json
import os
import random
import sys
import time
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.dataset import Dataset
from regbench.core.errors import ModelError, UsageError
from regbench.core.prediction import Prediction
from regbench.core.records import FoldResult, FoldWithRows, Imports
from regbench.data.imputation import medians
from regbench.models.adapter import Adapter
from regbench.models.encoding import Encoding
from regbench.models.external import ExternalSpec
from regbench.models.inspection import unused_distribution
from regbench.results.encoding import form_of, record_of
from regbench.results.input_files import input_checksum
from regbench.runner.environment import environment
from regbench.runner.folders import Scratch
from regbench.runner.task import FoldTask, Mishap
from regbench.runner.tuning import Tuned, tune
from regbench.scoring.scores import forecast_of, summarise


@dataclass(frozen=True, eq=False)
class Fitted:
    tuned: Tuned
    X: Floats
    """Every row, with its gaps filled from the fold's training rows."""
    fit_seconds: float
    cpu_seconds: float


def run_fold(task: FoldTask, dataset: Dataset, scratch: Scratch | None = None) -> FoldResult:
    """Return the fold's scores, or the cause of its failure."""
    try:
        _seed_global_generators(task.seed)  # A model's module may draw numbers as it loads.
        with task.spec.opened():
            return score_fold(task, dataset, fit_fold(task, dataset, scratch))
    except (Exception, SystemExit) as error:
        return failure(task, error)


def failure(task: FoldTask, error: BaseException) -> FoldResult:
    is_short_of_room = type(error).__name__.endswith("MemoryError") or (
        isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.ENOMEM)
    )
    may_pass = is_short_of_room or isinstance(error, ConnectionError | TimeoutError)
    kind = Mishap if may_pass else FoldResult
    return kind(task.fold.number, error=f"{task.spec.name}: {_describe(error)}")


def warm_up(task: FoldTask) -> None:
    """Fit a tiny problem, so that imports and compilation stay out of the first fold's time."""
    with suppress(Exception):  # The fold itself will meet the same error, and report it.
        model_class = task.spec.load()
        if task.warm_up is not None:
            X = np.random.default_rng(0).normal(size=(80, 3))
            Adapter(model_class, {**task.runtime, **task.warm_up}).fit(X, np.abs(X).sum(axis=1))


def fit_fold(task: FoldTask, dataset: Dataset, scratch: Scratch | None = None) -> Fitted:
    fold = task.fold
    form = None if task.spec.is_external else form_of(task.spec, dataset)
    # Some of the built-in models' libraries refuse labels that are fractions or booleans.
    schema = dataset.schema if task.spec.is_external else dataset.schema.with_text_labels()
    encoding = Encoding(schema, medians(dataset.X, fold.train), form)
    filled = encoding.filled(dataset.X)
    if isinstance(task.spec, ExternalSpec):
        task.spec.check_untrained(filled[fold.train], dataset.y[fold.train], dataset.schema)
    _seed_global_generators(task.seed)
    clock, cpu = time.perf_counter(), _cpu_time()
    if task.resolved.cell.bag == 1:
        X, y = dataset.X[fold.known], dataset.y[fold.known]
        tuned = tune(task, X, y, len(fold.train), scratch, encoding)
    else:
        from regbench.runner.bagging import bag  # It needs scikit-learn, which loads slowly.

        rows = fold.known if task.refits else fold.train
        groups = None if dataset.key is None else dataset.key[rows]
        tuned = bag(task, dataset.X[rows], dataset.y[rows], groups, scratch, encoding)
    return Fitted(tuned, filled, time.perf_counter() - clock, _cpu_time() - cpu)


def score_fold(task: FoldTask, dataset: Dataset, fitted: Fitted) -> FoldResult:
    fold, tuned = task.fold, fitted.tuned
    outputs, unit = tuned.predict(dataset.X[fold.test]), float(dataset.y[fold.known].std())
    forecasts = {n: forecast_of(each, dataset.y[fold.test], unit) for n, each in outputs.items()}
    device = getattr(tuned.model.model, "device_", None) if not task.spec.is_external else None
    machine = environment(
        str(device or task.runtime.get("device", "cpu")),
        dataset.checksums,
        tuple(part.extra.package for part in task.resolved.parts if part.extra),
    )
    result = FoldResult(
        fold.number,
        scores={n: summarise(each, outputs[n].from_residuals) for n, each in forecasts.items()},
        chosen=_as_stored(tuned.chosen),
        fit_seconds=round(fitted.fit_seconds, 4),
        cpu_seconds=round(fitted.cpu_seconds, 4),
        environment={**machine, **record_of(tuned.model.form, dataset)},
        trials=tuple(replace(each, settings=_as_stored(each.settings)) for each in tuned.trials),
        imports=Imports(files=_own_weights(task)),
        train_share=round(tuned.rows / len(dataset.y), 6),
        notes=_notes(task, tuned, outputs),
    )
    if not task.keep_predictions:
        return result
    rows = np.stack([each.records(fold.test) for each in forecasts.values()])
    return FoldWithRows(**vars(result), rows=rows)


def _notes(task: FoldTask, tuned: Tuned, outputs: Mapping[str, Prediction]) -> tuple[str, ...]:
    own = tuned.validation or outputs
    by_points = all(x.from_residuals or x.distribution is None for x in own.values())
    if task.spec.is_external and by_points and (unused := unused_distribution(tuned.model.model)):
        return (
            f"The distribution from {unused} could not be used, so the model is scored as a point "
            "model. Give it a predict_distribution method to have its own scored.",
        )
    return ()


def _own_weights(task: FoldTask) -> dict[str, str]:
    """Return a checksum for each file that a pretrained model's setting `weights` names."""
    names = task.resolved.grid.get("weights", ()) if task.spec.checkpoint else ()
    return {name: input_checksum(Path(name).expanduser()) for name in names if name}


def _cpu_time() -> float:
    """Return the CPU time, with that of any processes that the model has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _seed_global_generators(seed: int) -> None:
    """Seed the generators, for a user's model that has no `random_state`."""
    random.seed(seed)
    np.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


def _as_stored(settings: Any) -> Any:
    return json.loads(json.dumps(settings, default=_plain), parse_constant=str)


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else repr(value)


def _describe(error: BaseException) -> str:
    if isinstance(error, ModelError | UsageError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"
