"""Fits and scores one fold. This is what a worker process runs."""

import json
import random
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

import numpy as np

from regbench.core.dataset import Dataset
from regbench.core.errors import ModelError, UsageError
from regbench.core.results import FoldResult
from regbench.data.folds import make_folds
from regbench.data.imputation import impute
from regbench.models.adapter import Adapter
from regbench.runner.environment import environment
from regbench.runner.search import tune
from regbench.runner.task import FoldTask
from regbench.scoring.scores import score


def run_fold(task: FoldTask, dataset: Dataset) -> FoldResult:
    """The fold's scores, or the cause of its failure."""
    try:
        return _fit_and_score(task, dataset)
    except (Exception, SystemExit) as error:
        return FoldResult(task.fold, error=f"{task.spec.name}: {_describe(error)}")


def warm_up(task: FoldTask) -> None:
    """Fit a tiny problem, so that imports and compilation stay out of the first fold's time."""
    with suppress(Exception):  # The fold itself will meet the same error, and report it.
        model_class = task.spec.load()
        if task.warm_up is not None:
            X = np.random.default_rng(0).normal(size=(80, 3))
            Adapter(model_class, {**task.runtime, **task.warm_up}).fit(X, np.abs(X).sum(axis=1))


def _fit_and_score(task: FoldTask, dataset: Dataset) -> FoldResult:
    fold = make_folds(task.protocol, len(dataset.y))[task.fold]
    X, y = impute(dataset.X, fold.train), dataset.y
    _seed_global_generators(task.seed)
    clock, cpu = time.perf_counter(), time.process_time()
    tuned = tune(task, X[fold.known], y[fold.known], len(fold.train))
    clock, cpu = time.perf_counter() - clock, time.process_time() - cpu
    outputs, unit = tuned.predict(X[fold.test]), float(y[fold.known].std())
    return FoldResult(
        task.fold,
        scores={name: score(output, y[fold.test], unit) for name, output in outputs.items()},
        chosen=json.loads(json.dumps(tuned.chosen, default=_plain), parse_constant=str),
        fit_seconds=round(clock, 4),
        cpu_seconds=round(cpu, 4),
        environment=environment(str(task.runtime.get("device", "cpu")), dataset.checksums),
    )


def _seed_global_generators(seed: int) -> None:
    """For a user's model that has no `random_state`."""
    random.seed(seed)
    np.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else repr(value)


def _describe(error: BaseException) -> str:
    if isinstance(error, ModelError | UsageError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"
