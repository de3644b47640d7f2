"""A DataFrame, or arrays, as a dataset. It is read just as the same table in a file would be."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from regbench.core.digests import digest
from regbench.core.errors import UsageError
from regbench.core.origin import Origin
from regbench.data.options import DataOptions
from regbench.data.source import Contents, Source
from regbench.data.sources import reading_entry


@dataclass(frozen=True, eq=False)
class FrameSource(Source):
    frame: Any = None

    identity_covers_values = False

    @cached_property
    def contents(self) -> Contents:
        with TemporaryDirectory() as folder:
            path = Path(folder, self.entry.files[0].path)
            self.frame.to_parquet(path, index=False)
            return self._read([path])

    @cached_property
    def _checksums(self) -> list[str]:
        cells = pd.util.hash_pandas_object(self.frame, index=False).to_numpy()
        names = json.dumps(list(self.frame.columns)).encode()
        return [hashlib.sha256(names + cells.tobytes()).hexdigest()]


def frame_source(table: Any, name: str | None, options: DataOptions) -> FrameSource:
    """`table` is a DataFrame that holds the target, or a pair `(X, y)`.

    Without a name it is called after its columns, so that new values make its results stale.
    """
    reading = options.reading
    if isinstance(table, tuple):
        X, y = table
        table, reading["target"] = _joined(X, y, reading.get("target"))
    elif "target" not in reading:
        raise UsageError("Say which column of the DataFrame to predict, with target=.")
    frame = table.rename(columns=str)
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise UsageError(f"Two columns are called {twice!r}. Rename one.")
    mixed = frame.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"]).columns
    frame = frame.astype(dict.fromkeys(mixed, "string"))
    entry = reading_entry("frame", reading)
    name = name or f"frame-{digest(list(frame.columns))[:6]}"
    origin = Origin(reading=reading)
    return FrameSource(
        f"{name}:{entry.target.strip()}", entry, options, Path(), origin, frame=frame
    )


def _joined(X: Any, y: Any, target: str | None) -> tuple[Any, str]:
    """Row by row in their order, whatever their indexes say."""
    values = np.asarray(y)
    if np.ndim(X) != 2 or values.shape not in ((len(X),), (len(X), 1)):
        raise UsageError(
            f"(X, y) needs the shapes (rows, columns) and (rows,), not {np.shape(X)} and "
            f"{values.shape}."
        )
    frame = X.copy() if isinstance(X, pd.DataFrame) else pd.DataFrame(X).add_prefix("x")
    target = target or str(getattr(y, "name", None) or "y")
    if target in map(str, frame.columns):
        raise UsageError(f"X has a column called {target!r}, like the target. Take it out of X.")
    frame[target] = values.ravel()
    return frame, target
