"""A cell's kept forecasts: NumPy's zip of arrays, one for each fold, with no pickle in it."""

import hashlib
import io
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[Any]
"""Records of the shape (outputs, test rows)."""


def name_of(rows: Rows) -> str:
    """A hash, so that a fold's scores can only ever be joined to the forecasts that gave them."""
    return hashlib.sha256(rows.tobytes()).hexdigest()[:16]


def pack(folds: Mapping[str, Rows]) -> bytes:
    content = io.BytesIO()
    arrays: dict[str, Any] = dict(folds)
    np.savez(content, **arrays)
    return content.getvalue()


def unpack(path: Path) -> dict[str, Rows]:
    """The arrays that are intact. Folds whose forecasts are lost count as never having kept any."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return {name: rows for name, rows in arrays.items() if name_of(rows) == name}
    except (FileNotFoundError, ValueError, TypeError, EOFError, BadZipFile, zlib.error):
        return {}
