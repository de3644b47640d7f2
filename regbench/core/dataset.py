"""Datasets and their folds."""

from dataclasses import dataclass

import numpy as np

from regbench.core.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Dataset:
    """Encoded features and a target, as float64 in original units.

    A missing feature is NaN here, and is imputed fold by fold.
    """

    name: str
    X: Floats
    y: Floats
    features: tuple[str, ...]
    target: str
    checksums: tuple[str, ...] = ()
    """The sha256 of each file that was read, where the catalogue accepts more than one."""


@dataclass(frozen=True, eq=False)
class Fold:
    """Row numbers for fitting, for choosing settings and for scoring."""

    number: int
    train: Indices
    validation: Indices
    test: Indices

    @property
    def known(self) -> Indices:
        """Every row that is not a test row."""
        return np.concatenate([self.train, self.validation])
