"""Getting a task from OpenML, through its own package and under that package's settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from urllib3.util import Timeout

from regbench.core.digests import file_checksum
from regbench.core.errors import UsageError
from regbench.data.limits import MAX_FOLDS
from regbench.data.openml.names import TABARENA
from regbench.data.openml.task import RECORD, SPLITS, TABLE, TEST, TRAIN, UNUSED, Task

PATIENCE = 30.0
"""Seconds to wait for a connection or for the next bytes. OpenML makes splits on demand."""

_PROCEDURES = ("crossvalidation", "holdout", "customholdout")


def download(number: int, folder: Path) -> None:
    """Download a task into an empty folder."""
    try:
        import openml
    except ModuleNotFoundError:
        raise UsageError(
            'OpenML needs the package openml: pip install "regbench[openml]"'
        ) from None

    try:
        with _own_cache(openml.config), _deadlines():
            task = openml.tasks.get_task(number)
            _check_kind(task)
            dataset = task.get_dataset()
            frame, _, nominal, _ = dataset.get_data()  # Without ids and columns to ignore.
            splits = _splits(task, len(frame))
    except UsageError:
        raise
    except Exception as error:  # The package lets those of its HTTP, XML and ARFF libraries out.
        reason = " ".join(str(error).split())[:300] or type(error).__name__
        raise UsageError(
            f"Cannot get openml/{number} from {openml.config.server}: {reason}\n"
            "Check that it is the number of a task, not of a dataset, and that the server is up."
        ) from None

    categorical = frame.columns[nominal].drop(task.target_name, errors="ignore")
    _plain(frame).to_parquet(folder / TABLE, index=False)
    np.save(folder / SPLITS, splits)
    record = Task(
        title=dataset.name,
        licence=dataset.licence or "not stated",
        target=task.target_name,
        categorical=tuple(categorical),
        published=f"{dataset.dataset_id} {dataset.md5_checksum}",
        checksums={name: file_checksum(folder / name) for name in (TABLE, SPLITS)},
        folds=len(splits),
        overlap=(splits == TEST).sum() / (splits == TRAIN).sum(),
    )
    (folder / RECORD).write_text(record.model_dump_json(indent=2), encoding="utf-8")


@contextmanager
def _own_cache(config: Any) -> Iterator[None]:
    """Give the package an empty cache, since it would keep a bad reply for ever."""
    usual = config.get_config_as_dict()["cachedir"]
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        config.set_root_cache_directory(folder)
        try:
            yield
        finally:
            config.set_root_cache_directory(usual)


@contextmanager
def _deadlines() -> Iterator[None]:
    """Set timeouts in urllib3, which both of the package's clients use: it has no such setting."""
    with patch.multiple(Timeout, connect_timeout=PATIENCE, read_timeout=PATIENCE):
        yield


def _check_kind(task: Any) -> None:
    if task.task_type != "Supervised Regression":
        raise UsageError(f"openml/{task.task_id} is {task.task_type}. Name a regression task.")
    if (procedure := task.estimation_procedure["type"]) not in _PROCEDURES:
        raise UsageError(
            f"openml/{task.task_id} is split by {procedure}. "
            "Name a task with cross-validation or a holdout."
        )


def _splits(task: Any, rows: int) -> NDArray[np.int8]:
    repeats, folds, _ = task.get_split_dimensions()
    _check_declared(task, repeats=repeats, folds=folds)
    repeats = min(repeats, TABARENA.get(task.task_id, repeats))
    if repeats * folds > MAX_FOLDS:
        raise UsageError(f"openml/{task.task_id} has more than the limit of {MAX_FOLDS:,} folds.")
    splits = np.full((repeats * folds, rows), UNUSED, np.int8)
    for number, parts in enumerate(splits):
        repeat, fold = divmod(number, folds)
        train, test = task.get_train_test_split_indices(fold=fold, repeat=repeat)
        listed = np.concatenate([train, test])
        distinct_rows = np.intersect1d(listed, np.arange(rows))
        if len(train) < 2 or len(test) == 0 or len(distinct_rows) < len(listed):
            raise UsageError(
                f"Fold {fold} of repeat {repeat} of openml/{task.task_id} has an empty part, a row "
                "twice, or a row that its table lacks. Name another task."
            )
        parts[train], parts[test] = TRAIN, TEST
    if task.estimation_procedure["type"] == "crossvalidation" and (splits == UNUSED).any():
        raise UsageError(
            f"The splits of openml/{task.task_id} leave rows out of a fold, so they may be cut "
            "off. Try again, or name another task."
        )
    return splits


def _check_declared(task: Any, **sent: int) -> None:
    for what, count in sent.items():
        declared = task.estimation_procedure["parameters"].get(f"number_{what}")
        if declared and int(declared) not in (0, count):
            raise UsageError(
                f"openml/{task.task_id} declares {declared} {what}, but its splits have {count}. "
                "Try again, or name another task."
            )


def _plain(frame: Any) -> Any:
    """Dense numbers and text, which Parquet can hold."""
    sparse = {
        n: kind.subtype for n, kind in frame.dtypes.items() if isinstance(kind, pd.SparseDtype)
    }
    frame = frame.astype(sparse)
    labels = frame.select_dtypes(exclude="number").columns
    return frame.astype(dict.fromkeys(labels, "string"))
