"""The datasets that need no download."""

from regbench.core.dataset import Dataset
from regbench.data import synthetic


def load_builtin(kind: str, name: str, target: str) -> Dataset:
    if kind == "synthetic":
        points = synthetic.sample()
        return Dataset(name, points.X, points.y, ("x1", "x2"), target)

    from sklearn.datasets import load_diabetes

    diabetes = load_diabetes(scaled=False)
    return Dataset(name, diabetes.data, diabetes.target, tuple(diabetes.feature_names), target)
