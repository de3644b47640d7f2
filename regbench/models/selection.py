"""Tells whether a user's model was written for a table's own columns."""

from collections.abc import Iterator
from typing import Any

_SELECTING_CLASSES = {
    "ColumnTransformer",
    "make_column_selector",
    "ColumnSelector",
    "DataFrameMapper",
}

_FRAME_LIBRARIES = {"skrub", "feature_engine", "category_encoders"}
"""Their transformers choose columns by name or by dtype, even when they are given no list."""

_COLUMN_SETTINGS = (
    *("categorical_features", "categorical_feature", "cat_features", "enable_categorical"),
    *("monotonic_cst", "monotone_constraints", "interaction_cst", "interaction_constraints"),
)
"""The settings by which scikit-learn's trees and the boosting libraries refer to columns."""

_NO_COLUMNS = ("", "auto", "from_dtype", "pairwise", "no_interactions")


def takes_frame(model: Any) -> bool:
    """Return whether an unfitted model says that it takes a frame, or selects columns anywhere."""
    return _takes_frame(model, set())


def _takes_frame(part: Any, visited: set[int]) -> bool:
    if isinstance(part, type) or id(part) in visited:
        return False
    if (declared := getattr(part, "takes_frame", None)) is not None:
        return bool(declared)
    if _selects(part):
        return True
    return any(_takes_frame(each, visited | {id(part)}) for each in _held(part))


def _selects(part: Any) -> bool:
    for base in type(part).__mro__:
        library = base.__module__.partition(".")[0]
        if base.__name__ in _SELECTING_CLASSES or library in _FRAME_LIBRARIES:
            return True
    if not (hasattr(part, "fit") and hasattr(part, "get_params")):
        return False
    settings = part.get_params(deep=False)
    return any(_names_columns(settings.get(name)) for name in _COLUMN_SETTINGS)


def _names_columns(value: Any) -> bool:
    if isinstance(value, str):
        return value not in _NO_COLUMNS
    return len(value) > 0 if hasattr(value, "__len__") else bool(value)


def _held(part: Any) -> Iterator[Any]:
    """Yield the items of a container, or the attributes of an estimator."""
    if isinstance(part, dict):
        yield from part.values()
    elif isinstance(part, list | tuple):
        yield from part
    elif hasattr(part, "fit"):
        yield from getattr(part, "__dict__", {}).values()
