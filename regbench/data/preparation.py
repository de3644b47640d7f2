"""Carries out the keys of a recipe that add a column, choose rows or transform the target."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from regbench.core.arrays import Floats, Indices
from regbench.core.errors import UsageError
from regbench.data.limits import MIN_ROWS
from regbench.data.readers.table import TextTable, key, stack
from regbench.data.recipe import FileColumn, Recipe


def prepared(name: str, tables: Sequence[TextTable], recipe: Recipe) -> TextTable:
    """Join the files' tables, and leave out the rows that the recipe does not want."""
    table = stack(tables)
    if recipe.file_column:
        table = _with_file_column(name, table, recipe.file_column, [len(x.rows) for x in tables])
    if recipe.skip_rows >= len(table.rows):
        raise UsageError(f"{name}: `skip_rows` leaves none of its {len(table.rows):,} rows.")
    table = table.keep(np.arange(len(table.rows)) >= recipe.skip_rows)
    if recipe.first_of_each:
        cells = table.columns[table.find(recipe.first_of_each)].to_pandas()
        table = table.keep((~cells.duplicated() | (cells == "")).to_numpy())
    return table


def transformed_target(name: str, y: Floats, recipe: Recipe) -> Floats:
    """Return the target in the recipe's unit, and then its logarithm if that is asked for."""
    y = y / recipe.divide_target_by
    if recipe.log_target and y.min() <= 0:
        raise UsageError(f"{name}: `log_target` needs a positive target, but one is {y.min():g}.")
    return np.log(y) if recipe.log_target else y


def chosen_rows(name: str, count: int, recipe: Recipe) -> Indices:
    """Return the positions of the rows that are left after the shuffles and the sample."""
    rows = np.arange(count)
    for seed in recipe.shuffles:
        rows = np.random.RandomState(seed).permutation(rows)
    if recipe.sample is None:
        return rows
    if not MIN_ROWS <= recipe.sample.rows <= count:
        raise UsageError(f"{name}: `sample` must take {MIN_ROWS} to {count:,} rows.")
    return np.random.RandomState(recipe.sample.seed).choice(rows, recipe.sample.rows, replace=False)


def _with_file_column(
    name: str, table: TextTable, column: FileColumn, sizes: Sequence[int]
) -> TextTable:
    if len(column.labels) != len(sizes):
        raise UsageError(
            f"{name}: `file_column` needs one label for each file: {len(sizes)}, "
            f"not {len(column.labels)}."
        )
    if key(column.name) in map(key, table.names):
        raise UsageError(f"{name} already has a column {column.name!r}. Rename `file_column`.")
    cells = pa.chunked_array([np.repeat(column.labels, sizes)], pa.string())
    return replace(
        table,
        names=(*table.names, column.name),
        columns=(*table.columns, cells),
        categorical=table.categorical | {len(table.names)},
    )
