"""Checks that a model gives one number for each row, since broadcasting would hide a fault."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.errors import ModelError

RowFunction = Callable[[Floats], Floats]
"""A function from one value for each row to another."""


def as_floats(values: Any) -> Floats:
    """Convert an array, frame or tensor to float64. A tensor may be on a GPU or have a gradient."""
    if hasattr(values, "detach"):
        values = values.detach().cpu().double().numpy()
    return np.asarray(values, dtype=np.float64)


def per_row(values: Any, rows: int, kind: str) -> Floats:
    """Return the values as a vector with one for each row. A single column is accepted too."""
    array = as_floats(values)
    if array.shape not in ((rows,), (rows, 1)):
        raise ModelError(f"its {kind} has the shape {array.shape}, not ({rows},)")
    return array.reshape(rows)


def check_shape(shape: tuple[int, ...], rows: int) -> None:
    """Check the shape of a distribution's parameters. Scalars are shared by all the rows."""
    if shape in ((), (rows,), (rows, 1)):
        return
    if len(shape) == 1:
        raise ModelError(f"its distribution has {shape[0]} rows, not {rows}")
    hint = "; one parameter may be a column and another a vector" if shape == (rows, rows) else ""
    raise ModelError(f"its distribution has the shape {shape}, not ({rows},){hint}")


def row_function(method: Callable[[Floats], Any], rows: int, name: str) -> RowFunction:
    """Wrap a method, calling it with a vector, or with a column if its parameters are columns."""
    shape = (rows, 1) if _holds_columns(method, rows) else (rows,)

    def call(x: Floats) -> Floats:
        try:
            with np.errstate(all="ignore"):  # Far tails overflow harmlessly, and NaN is refused.
                returned = method(np.array(x, dtype=np.float64).reshape(shape))
        except (ValueError, TypeError) as error:
            raise ModelError(f"its {name} fails on an array of {rows} rows: {error}") from error
        values = per_row(returned, rows, name)
        if bad := np.count_nonzero(np.isnan(values)):
            raise ModelError(
                f"its {name} is NaN in {bad} of {rows} rows; is a parameter NaN or out of range?"
            )
        return values

    return call


def _holds_columns(method: Callable[[Floats], Any], rows: int) -> bool:
    """Return whether the parameters are columns. One value is tried, as a vector may cost rows²."""
    with suppress(Exception), np.errstate(all="ignore"):  # It may insist on a value for each row.
        return rows > 1 and as_floats(method(np.full((1, 1), 0.5))).shape == (rows, 1)
    return False
