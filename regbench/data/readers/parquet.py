"""Parquet files."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from regbench.core.errors import UsageError
from regbench.data.limits import check_bytes, check_shape
from regbench.data.readers import revision
from regbench.data.readers.header import renamed
from regbench.data.readers.numbers import ANY_NUMBER
from regbench.data.readers.table import Cells, TextTable, make_table, matching
from regbench.data.recipe import Recipe


def read_parquet(path: Path, recipe: Recipe, notes: list[str]) -> TextTable:
    try:
        with path.open("rb") as stream:
            metadata = pq.read_metadata(stream)
            check_shape(path.name, metadata.num_rows, metadata.num_columns)
            groups = map(metadata.row_group, range(metadata.num_row_groups))
            check_bytes(f"The unpacked {path.name}", sum(g.total_byte_size for g in groups))
            # As dictionaries, repeated texts can be measured before they are written out.
            file = pq.ParquetFile(stream, read_dictionary=range(metadata.num_columns))
            stored = file.read(use_threads=False)
        stored.validate(full=True)
        check_bytes(f"The unpacked {path.name}", sum(map(_text_bytes, stored.columns)))
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise UsageError(f"Cannot read {path.name} as Parquet: {error}") from None
    names, columns = [], []
    for name, values in zip(stored.column_names, stored.columns, strict=True):
        try:
            columns.append(_as_text(values, recipe.decimal or "."))
            names.append(name)
        except pa.ArrowException:
            notes.append(f"Dropped {name!r}: it holds neither numbers nor text.")
    rows = np.arange(1, stored.num_rows + 1)
    table = make_table(path.name, renamed(path.name, names, recipe), columns, rows, separator=None)
    schema = metadata.schema.to_arrow_schema()
    texts = {each.name for each in stored.schema if pa.types.is_dictionary(each.type)}
    ordered = texts & {each.name for each in schema if getattr(each.type, "ordered", False)}
    table = replace(
        table,
        texts=frozenset(i for i, name in enumerate(names) if name in texts),
        orders={i: _labels(stored[name]) for i, name in enumerate(names) if name in ordered},
    )
    typed = _categories(schema)
    # A category of words is read as any text is. One of numbers must not be taken for amounts.
    numbered = frozenset(
        i
        for i, name in enumerate(names)
        if name in typed and matching(columns[i].unique(), ANY_NUMBER).any()
    )
    if numbered:
        return replace(table, categorical=numbered, revision=revision.CATEGORY_TYPES)
    return table


def _categories(schema: pa.Schema) -> set[str]:
    """Name the columns that were saved as categories. Of numbers, only pandas records that."""
    described = (schema.pandas_metadata or {}).get("columns", [])
    names = {each["field_name"] for each in described if each["pandas_type"] == "categorical"}
    return names | {each.name for each in schema if pa.types.is_dictionary(each.type)}


def _labels(values: Cells) -> Cells:
    """Return the labels of a column that was read as a dictionary, in their stored order."""
    return _as_text(pa.chunked_array([chunk.dictionary for chunk in values.chunks]), ".").unique()


def _text_bytes(values: Cells) -> int:
    if not pa.types.is_dictionary(values.type):
        return 0
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in values.chunks)
    return sum(pc.sum(chunk).as_py() or 0 for chunk in lengths)


def _as_text(values: Cells, decimal: str) -> Cells:
    """Convert values to text. Arrow prints the shortest that reads back as the same number."""
    cells = pc.fill_null(values.cast(pa.string()), "")
    if pa.types.is_floating(values.type) or pa.types.is_decimal(values.type):
        return cells if decimal == "." else pc.replace_substring(cells, ".", decimal)
    return pc.utf8_trim_whitespace(cells)
