"""A DataFrame, or arrays, as a dataset. It is read just as the same table in a file would be."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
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
from regbench.core.schema import Column, Label
from regbench.data.in_memory import is_frame
from regbench.data.options import DataOptions
from regbench.data.readers.table import tidy
from regbench.data.source import Contents, Source
from regbench.data.sources import reading_entry


@dataclass(frozen=True, eq=False)
class FrameSource(Source):
    frame: Any = None
    index: tuple[str, ...] = ()
    """The frame's last columns, which were its index."""
    categories: tuple[str, ...] = ()
    orders: Mapping[str, list[str]] = field(default_factory=dict)
    """The labels of each ordered category, in their order."""
    originals: Mapping[str, Mapping[Label, Label]] = field(default_factory=dict)
    """The numbers and booleans that each column held before it was turned into text."""
    former_name: str | None = None
    """What format 2 called it, after its columns alone."""

    identity_covers_values = False  # It leaves out the index and the types.

    @cached_property
    def contents(self) -> Contents:
        with TemporaryDirectory() as folder:
            path = Path(folder, self.entry.files[0].path)
            types = {
                name: pd.CategoricalDtype(self.orders.get(name), ordered=name in self.orders)
                for name in self.categories
            }
            self.frame.astype(types).to_parquet(path, index=False)
            contents = self._read([path], self.index)
        columns = tuple(map(self._with_originals, contents.dataset.columns))
        return replace(contents, dataset=replace(contents.dataset, columns=columns))

    def _with_originals(self, column: Column) -> Column:
        originals, texts = self.originals.get(column.name, {}), column.values or ()
        values = tuple(originals.get(text, text) for text in texts)
        is_distinct = len(set(values)) == len(texts)
        return replace(column, values=values) if originals and is_distinct else column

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
    orders, originals = _orders(frame[list(categories)]), _originals(frame)
    frame = _with_plain_types(frame)
    types = [categories, *filter(None, [orders, list(originals)])]
    entry = reading_entry("frame", reading)
    target = entry.target.strip()
    return FrameSource(
        f"{name or 'frame-' + digest([_checksum(frame), *types])[:8]}:{target}",
        entry,
        options,
        Path(),
        Origin(reading=reading),
        frame=frame,
        index=tuple(index.columns),
        categories=categories,
        orders=orders,
        originals=originals,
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
    return frame.astype(dict.fromkeys(_mixed_columns(frame), "string"))


def _mixed_columns(frame: Any) -> list[str]:
    return list(frame.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"]).columns)


def _orders(categories: Any) -> dict[str, list[str]]:
    """Return the labels that occur in each ordered category, in order and as text."""
    return {
        name: list(column.sort_values().astype("string").dropna().unique())
        for name, column in categories.items()
        if column.cat.ordered
    }


def _originals(frame: Any) -> dict[str, dict[Label, Label]]:
    """Return the numbers and booleans in the columns that will become text, by their text."""
    originals: dict[str, dict[Label, Label]] = {}
    for name in _mixed_columns(frame):
        if pd.api.types.infer_dtype(frame[name]) == "string":
            continue
        texts = frame[name].astype("string")
        firsts = texts.notna() & ~texts.duplicated()
        pairs = zip(texts[firsts], frame[name][firsts].tolist(), strict=True)
        own: dict[Label, Label] = {text: x for text, x in pairs if isinstance(x, int | float)}
        if own:
            originals[tidy(name)] = own
    return originals


def _as_pandas(table: Any) -> Any:
    if isinstance(table, pd.DataFrame) or not is_frame(table):
        return table
    frame = nw.from_native(table)
    return (frame.collect() if isinstance(frame, nw.LazyFrame) else frame).to_pandas()


def _index_columns(frame: Any) -> Any:
    """Return the index's levels that have a name, dates or repeated ids, and are not columns."""
    levels = {}
    for position, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(position)
        if isinstance(values, pd.PeriodIndex):
            values = values.to_timestamp()
        if name is None and isinstance(values, pd.DatetimeIndex):
            name = "index"
        elif name is None and values.has_duplicates and _holds_text(values):
            name = "index" if frame.index.nlevels == 1 else f"level_{position}"
        if name is not None and str(name) not in frame.columns:
            levels[str(name)] = values
    return pd.DataFrame(levels, index=range(len(frame)))


def _holds_text(level: Any) -> bool:
    """Return whether a level may hold ids. Row numbers repeat too, wherever frames were joined."""
    return bool(pd.api.types.infer_dtype(level.astype(object)) == "string")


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
