"""Tracks the models that get a table's own categories and gaps, which changes their numbers."""

import numpy as np

from regbench.core.dataset import Dataset
from regbench.core.records import CellResult
from regbench.models.spec import Form, ModelSpec

ENCODING = 1
"""The revision of how such a table reaches a model. Only the folds that it decides record it."""


def form_of(spec: ModelSpec, dataset: Dataset) -> Form:
    """Return how a built-in model gets a dataset."""
    return spec.form if differs_from_array(spec.form, dataset) else "array"


def record_of(form: Form, dataset: Dataset) -> dict[str, str]:
    """Return what a fold adds to its environment if its model got the dataset in this form."""
    return {"encoding": str(ENCODING)} if differs_from_array(form, dataset) else {}


def has_another_encoding(stored: CellResult) -> bool:
    """Return whether a fold records another revision of the encoding than today's."""
    today = str(ENCODING)
    return any(fold.environment.get("encoding", today) != today for fold in stored.done)


def differs_from_array(form: Form, dataset: Dataset) -> bool:
    """Return whether a table in this form holds other values than its one-hot encoding."""
    if form == "array" or not dataset.columns:
        return False
    return bool(dataset.schema.categorical or (form == "frame" and np.isnan(dataset.X).any()))
