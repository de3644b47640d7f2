"""Datasets and their folds."""

import hashlib
from dataclasses import dataclass
from typing import Literal

import numpy as np

from regbench.core.arrays import Floats, Indices
from regbench.core.schema import Column, Schema


@dataclass(frozen=True)
class KeyColumn:
    """A column that a protocol splits by. A column of groups is not used as a feature."""

    name: str
    kind: Literal["group", "time"]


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
    key: Indices | None = None
    """Each row's group or time, numbered from 0. None unless a `KeyColumn` was asked for."""
    skipped: int = 0
    """The number of the file's rows that were left out because they have no target."""
    splits: Indices | None = None
    """An OpenML task's own splits: for each fold, the part that each row is in."""
    times: tuple[str, ...] = ()
    """The table's own text for each time, if `key` holds times."""
    columns: tuple[Column, ...] = ()
    """The features before encoding. Empty where every model is to get the encoded ones."""

    @property
    def schema(self) -> Schema:
        """The columns before encoding, which turn rows of `X` into a DataFrame or codes."""
        return Schema(self.columns or tuple(map(Column, self.features)))

    def values_hash(self) -> str:
        """Hash what decides a score: the features, the target and the key."""
        checksum = hashlib.sha256(str(self.X.shape).encode())
        for values in (self.X, self.y, self.key):
            if values is not None:
                # Every gap gets the same bits, and adding zero makes -0.0 and 0.0 one value.
                plain = np.where(np.isnan(values), np.nan, values + 0.0)
                checksum.update(np.ascontiguousarray(plain, "<f8").data)
        return checksum.hexdigest()[:16]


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
