"""A DataFrame, or arrays, as a dataset. It is read just as the same table in a file would be."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from regbench.core.digests import digest
from regbench.core.errors import UsageError
from regbench.core.origin import Origin
from regbench.data.in_memory import is_frame
from regbench.data.options import DataOptions
from regbench.data.source import Contents, Source
from regbench.data.sources import reading_entry


@dataclass(frozen=True, eq=False)
class FrameSource(Source):
    frame: Any = None
    index: tuple[str, ...] = ()
    """The frame's last columns, which were its index."""
    categories: tuple[str, ...] = ()
    former_name: str | None = None
    """What format 2 called it, after its columns alone."""

    identity_covers_values = False  # It leaves out the index and the types.

    @cached_property
    def contents(self) -> Contents:
        with TemporaryDirectory() as folder:
            path = Path(folder, self.entry.files[0].path)
            typed = self.frame.astype(dict.fromkeys(self.categories, "category"))
            typed.to_parquet(path, index=False)
            return self._read([path], self.index)

    @cached_property
    def _checksums(self) -> list[str]:
        return [_checksum(self.frame.drop(columns=list(self.index)))]


def frame_source(table: Any, name: str | None, options: DataOptions) -> FrameSource:
    """Make a dataset of a frame that holds the target, or of a pair `(X, y)`.

    Without a name it is called after its contents, so that no other table takes its place.
    """
    reading = options.reading
    if isinstance(table, tuple):
        X, y = table
        table, reading["target"] = _joined(_as_pandas(X), y, reading.get("target"))
    elif "target" not in reading:
        raise UsageError("Say which column of the DataFrame to predict, with target=.")
    frame = _with_text_names(table)
    after_columns, index = digest(list(frame.columns)), _index_columns(frame)
    frame = pd.concat([frame.reset_index(drop=True), index], axis=1)
    categories = tuple(frame.select_dtypes("category").columns)
    frame = _with_plain_types(frame)
    entry = reading_entry("frame", reading)
    target = entry.target.strip()
    return FrameSource(
        f"{name or 'frame-' + digest([_checksum(frame), categories])[:8]}:{target}",
        entry,
        options,
        Path(),
        Origin(reading=reading),
        frame=frame,
        index=tuple(index.columns),
        categories=categories,
        former_name=None if name else f"frame-{after_columns[:6]}:{target}",
    )


def plain_frame(table: Any) -> Any:
    """Return any frame as one of pandas that Parquet can hold, with its index among the columns."""
    frame = _with_text_names(table)
    return _with_plain_types(
        pd.concat([frame.reset_index(drop=True), _index_columns(frame)], axis=1)
    )


def _with_text_names(table: Any) -> Any:
    frame = _as_pandas(table).rename(columns=str)
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise UsageError(f"Two columns are called {twice!r}. Rename one.")
    return frame


def _with_plain_types(frame: Any) -> Any:
    sparse = [name for name, dtype in frame.dtypes.items() if isinstance(dtype, pd.SparseDtype)]
    frame = frame.assign(**{name: frame[name].sparse.to_dense() for name in sparse})
    mixed = frame.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"]).columns
    return frame.astype(dict.fromkeys(mixed, "string"))


def _as_pandas(table: Any) -> Any:
    if isinstance(table, pd.DataFrame) or not is_frame(table):
        return table
    frame = nw.from_native(table)
    return (frame.collect() if isinstance(frame, nw.LazyFrame) else frame).to_pandas()


def _index_columns(frame: Any) -> Any:
    """Return the levels of the index that have a name or hold dates, and are not columns too."""
    levels = {}
    for position, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(position)
        if isinstance(values, pd.PeriodIndex):
            values = values.to_timestamp()
        if name is None and isinstance(values, pd.DatetimeIndex):
            name = "index"
        if name is not None and str(name) not in frame.columns:
            levels[str(name)] = values
    return pd.DataFrame(levels, index=range(len(frame)))


def _checksum(frame: Any) -> str:
    cells = pd.util.hash_pandas_object(frame, index=False).to_numpy()
    names = json.dumps(list(frame.columns)).encode()
    return hashlib.sha256(names + cells.tobytes()).hexdigest()


def _joined(X: Any, y: Any, target: str | None) -> tuple[Any, str]:
    """Join X and y row by row in their order, whatever their indexes say."""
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
