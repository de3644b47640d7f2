"""Plain records as CSV or JSON, at full precision."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from typing import Any

Record = Mapping[str, Any]


def to_csv(records: Iterable[Record], columns: Sequence[str] = ()) -> str:
    """The columns default to every key, in order. Nested values are written as JSON."""
    rows = list(records)
    names = columns or list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_csv_cell, names))
    writer.writerows([_csv_cell(row.get(name)) for name in names] for row in rows)
    return text.getvalue()


def to_json(records: Iterable[Record]) -> str:
    """A list of objects. JSON has no NaN or infinity, so those become null."""
    return json.dumps([_finite(row) for row in records], indent=1, ensure_ascii=False) + "\n"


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
