"""Turns a dataset's encoded rows into what a model takes: arrays without gaps, or DataFrames."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.schema import Schema
from regbench.models.selection import takes_frame
from regbench.models.spec import Form

if TYPE_CHECKING:
    from pandas import DataFrame

_T = TypeVar("_T")


@dataclass(frozen=True, eq=False)
class Encoding:
    """What one fold knows of a table's columns."""

    schema: Schema
    medians: Floats
    """The values that fill each encoded column's gaps, from the fold's training rows."""
    form: Form | None = None
    """How a built-in model takes the table. A user's model is asked instead."""

    def form_for(self, model: Any) -> Form:
        return self.form or ("frame" if takes_frame(model) else "array")

    def filled(self, X: Floats) -> Floats:
        gaps = np.isnan(X)
        return np.where(gaps, self.medians, X) if gaps.any() else X


class Frames:
    """Makes the DataFrames of one fit, whose categories list only the labels in its own rows.

    A label that only test rows have would otherwise shift the codes that the model trains on.
    """

    def __init__(self, schema: Schema, X: Floats, X_val: Floats | None = None) -> None:
        self._schema = schema
        train = schema.frame(X)
        known = train if X_val is None else schema.frame(np.vstack([X, X_val]))
        names = known.columns[schema.categorical]
        self._labels = {
            n: list(known[n].cat.remove_unused_categories().cat.categories) for n in names
        }
        self._counts = {n: train[n].astype(object).value_counts(dropna=False) for n in names}

    def of(self, X: Floats) -> "DataFrame":
        """Return the rows as a frame. A new label is listed after those of the fit."""
        frame = self._schema.frame(X)
        for name, labels in self._labels.items():
            new = sorted(set(frame[name].dropna()) - set(labels))
            frame[name] = frame[name].cat.set_categories([*labels, *new])
        return frame

    def ask(self, predict: Callable[[Any], _T], X: Floats) -> _T:
        """Return the predictions for rows that may have labels which the model has not trained on.

        If it refuses such labels, they become gaps, and if it refuses those, the commonest label.
        """
        frame = self.of(X)
        unseen = {n: ~frame[n].astype(object).isin(each.index) for n, each in self._counts.items()}
        if not any(rows.any() for rows in unseen.values()):
            return predict(frame)
        with suppress(Exception):
            return predict(frame.copy())
        for name, rows in unseen.items():
            frame[name] = frame[name].mask(rows).cat.set_categories(self._labels[name])
        with suppress(Exception):
            return predict(frame.copy())
        for name, rows in unseen.items():
            frame.loc[rows, name] = self._counts[name].idxmax()
        return predict(frame)
