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
    """Name forecasts by their hash, so that scores are joined only to those that gave them."""
    return hashlib.sha256(rows.tobytes()).hexdigest()[:16]


def pack(folds: Mapping[str, Rows]) -> bytes:
    content = io.BytesIO()
    arrays: dict[str, Any] = dict(folds)
    np.savez(content, **arrays)
    return content.getvalue()


def unpack(path: Path) -> dict[str, Rows]:
    """Return the intact arrays. A fold whose forecasts are lost counts as having kept none."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return {name: rows for name, rows in arrays.items() if name_of(rows) == name}
    except (FileNotFoundError, ValueError, TypeError, EOFError, BadZipFile, zlib.error):
        return {}
