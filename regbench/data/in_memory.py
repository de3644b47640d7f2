"""Recognises the tables that a user passes in Python, without importing their libraries."""

from pathlib import Path
from typing import Any


def is_table(given: Any) -> bool:
    """Whether it is one dataset: a frame of pandas, polars, Arrow or the like, or `(X, y)`."""
    if isinstance(given, tuple):
        named = any(isinstance(each, str | Path) or hasattr(each, "fit") for each in given)
        return len(given) == 2 and not named
    return is_frame(given)


def is_frame(given: Any) -> bool:
    if isinstance(given, str | Path | list):
        return False
    from narwhals.dependencies import is_into_dataframe, is_polars_lazyframe

    return is_into_dataframe(given) or is_polars_lazyframe(given)
