"""Plain records as CSV or JSON, at full precision."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

Record = Mapping[str, Any]


def to_csv(records: Iterable[Record], columns: Sequence[str] = ()) -> str:
    """Write records as CSV, by default with a column for every key. Nested values become JSON."""
    rows = list(records)
    names = columns or list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_csv_cell, names))
    writer.writerows([_csv_cell(row.get(name)) for name in names] for row in rows)
    return text.getvalue()


def to_json(records: Iterable[Record]) -> str:
    """Write records as a JSON list. JSON has no NaN or infinity, so those become null."""
    return json.dumps([_finite(row) for row in records], indent=1, ensure_ascii=False) + "\n"


def frame_to_csv(frame: "DataFrame") -> str:
    """Write a DataFrame as `to_csv` would, but fast enough for the rows of kept predictions."""
    texts = frame.select_dtypes(exclude="number")
    safe = {
        name: each.map({x: _csv_cell(x) for x in each.unique()}) for name, each in texts.items()
    }
    return str(frame.assign(**safe).to_csv(index=False, lineterminator="\n"))


def to_parquet(frame: "DataFrame") -> bytes:
    """Write a DataFrame as Parquet. Settings differ between models, so they become JSON."""
    if "params" in frame:
        frame = frame.assign(params=frame["params"].map(_csv_cell))
    return bytes(frame.to_parquet(index=False))


def _csv_cell(value: Any) -> Any:
    if isinstance(value, Mapping | list | tuple):
        return json.dumps(_finite(value), ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = value.replace("\r", "\n")  # The writer would leave a carriage return unquoted.
    runs_as_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith("\t")
    return f"'{text}" if runs_as_formula else text


def _finite(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not isfinite(value) else value
