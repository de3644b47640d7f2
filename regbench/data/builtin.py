"""The datasets that need no download."""

from dataclasses import replace

import numpy as np

from regbench.core.dataset import Dataset, KeyColumn
from regbench.core.errors import unknown
from regbench.data import synthetic


def load_builtin(kind: str, name: str, target: str, key: KeyColumn | None = None) -> Dataset:
    dataset = _synthetic(name, target) if kind == "synthetic" else _diabetes(name, target)
    return _with_key(dataset, key) if key else dataset


def _synthetic(name: str, target: str) -> Dataset:
    points = synthetic.sample()
    return Dataset(name, points.X, points.y, ("x1", "x2"), target)


def _diabetes(name: str, target: str) -> Dataset:
    from sklearn.datasets import load_diabetes

    diabetes = load_diabetes(scaled=False)
    return Dataset(name, diabetes.data, diabetes.target, tuple(diabetes.feature_names), target)


def _with_key(dataset: Dataset, key: KeyColumn) -> Dataset:
    if key.name not in dataset.features:
        raise unknown(f"column of {dataset.name}", key.name, dataset.features)
    column = dataset.features.index(key.name)
    values, codes = np.unique(dataset.X[:, column], return_inverse=True)
    dataset = replace(dataset, key=codes)
    if key.kind == "time":
        return replace(dataset, times=tuple(f"{value:g}" for value in values))
    features = tuple(name for name in dataset.features if name != key.name)
    return replace(dataset, X=np.delete(dataset.X, column, axis=1), features=features)
