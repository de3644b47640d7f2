"""A table's own columns, and how to get them back from its one-hot encoding."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from regbench.core.arrays import Floats

if TYPE_CHECKING:
    from pandas import DataFrame

Label = str | int | float | bool


@dataclass(frozen=True)
class Column:
    """A column of numbers or, if it has `labels`, a category."""

    name: str
    labels: tuple[str, ...] | None = None
    has_gaps: bool = False
    """Whether a category has missing values. They are encoded as a level after its labels."""
    values: tuple[Label, ...] | None = None
    """The labels as the table has them, if not as in `labels`: 2, True or "007"."""

    @property
    def width(self) -> int:
        """The number of its encoded columns. A category's first level has none."""
        return 1 if self.labels is None else len(self.labels) + self.has_gaps - 1

    def decode(self, encoded: Floats) -> Floats:
        """Return its numbers, or the positions of its labels, with NaN for a gap."""
        if self.labels is None:
            return encoded[:, 0]
        codes = encoded @ np.arange(1.0, self.width + 1)
        return np.where(codes == len(self.labels), np.nan, codes)


@dataclass(frozen=True)
class Schema:
    """The features before encoding, in the table's order.

    Its methods take any rows of the dataset's `X`, with their gaps or after imputation.
    """

    columns: tuple[Column, ...]

    @property
    def categorical(self) -> list[int]:
        """The positions of the categories among the columns."""
        return [i for i, column in enumerate(self.columns) if column.labels is not None]

    def with_text_labels(self) -> "Schema":
        """Return a schema whose frames have text for every label."""
        return Schema(tuple(replace(column, values=None) for column in self.columns))

    def codes(self, X: Floats) -> Floats:
        """Return a matrix with one column for each feature, a category as its codes from 0."""
        decoded, start = np.empty((len(X), len(self.columns))), 0
        for position, column in enumerate(self.columns):
            decoded[:, position] = column.decode(X[:, start : start + column.width])
            start += column.width
        return decoded

    def frame(self, X: Floats) -> "DataFrame":
        """Return a DataFrame. A category has all its labels, whichever occur in these rows."""
        import pandas as pd

        values: dict[int, Any] = dict(enumerate(self.codes(X).T))
        for position in self.categorical:
            codes = np.nan_to_num(values[position], nan=-1).astype(int)
            column = self.columns[position]
            values[position] = pd.Categorical.from_codes(codes, column.values or column.labels)
        return pd.DataFrame(values).set_axis([column.name for column in self.columns], axis=1)
