"""Turns files and a recipe into features and a target, with an account of what was done."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.dataset import Dataset, KeyColumn
from regbench.core.errors import UsageError
from regbench.core.records import DataWarning
from regbench.data.checks.leaks import unprevented, warning
from regbench.data.checks.pitfalls import leaking_columns, totals
from regbench.data.checks.repeats import repeats
from regbench.data.checks.sentinels import sentinels
from regbench.data.checks.subjects import subjects_and_dates
from regbench.data.features import chosen_features, described, encode, read_features
from regbench.data.limits import MIN_ROWS
from regbench.data.preparation import chosen_rows, prepared, transformed_target
from regbench.data.readers.columns import Columns
from regbench.data.readers.formats import read_table
from regbench.data.readers.keys import read_key, skipped_rows
from regbench.data.readers.labels import Categories
from regbench.data.readers.rows import observations
from regbench.data.recipe import Recipe


@dataclass(frozen=True, eq=False)
class TableRead:
    dataset: Dataset
    notes: tuple[str, ...]
    """What was read, and warnings about it, for the user."""
    revision: int
    """The latest revision of the reader that changed how such a table is read."""
    warnings: tuple[DataWarning, ...]
    """The leaks and dropped columns, of which the notes tell too."""


def read_dataset(
    name: str,
    paths: Sequence[Path],
    recipe: Recipe,
    key: KeyColumn | None = None,
    index: Collection[str] = (),
) -> TableRead:
    """Read the files as one table. `index` names columns that are features only if kept."""
    notes: list[str] = []
    kept, skipped = [], 0
    for path in paths:
        whole = read_table(path, recipe, notes)
        kept.append(observations(whole, recipe, notes))
        skipped += skipped_rows(whole, kept[-1])
    table = prepared(name, kept, recipe)
    target = table.find(recipe.target)
    chosen = chosen_features(table, target, recipe, notes)
    keys = read_key(table, key, recipe, notes) if key else None
    if key and key.kind == "group":
        if table.find(key.name) in map(table.find, recipe.keep):
            raise UsageError(f"{key.name!r} names the groups, so --keep cannot make it a feature.")
        chosen = [column for column in chosen if column != table.find(key.name)]
    parts = [table.find(part) for ratio in recipe.ratios.values() for part in ratio]
    if target in parts:
        raise UsageError(f"{name}: a ratio that uses the target would give it away. Remove it.")
    wanted = {target, *parts, *(column for column in chosen if isinstance(column, int))}
    columns = Columns(table, wanted, recipe, notes)
    y = transformed_target(name, columns.numbers(target, is_target=True), recipe)
    _check_target(name, y, table.names[target])
    read, dropped = read_features(columns, chosen, index, notes)
    X, features = encode(name, read, len(y))
    unencoded = [values.codes if isinstance(values, Categories) else values for _, values in read]
    measured = [values for _, values in read if not isinstance(values, Categories)]
    ties = subjects_and_dates(table, target, recipe, measured, y)
    codes = keys.codes if keys else None
    if recipe.shuffles or recipe.sample:
        rows = chosen_rows(name, len(y), recipe)
        X, y, unencoded = X[rows], y[rows], [values[rows] for values in unencoded]
        codes = None if codes is None else codes[rows]
    groups = codes if key and key.kind == "group" else None
    leaks = (*repeats(unencoded, y, groups), *ties)
    if key:
        leaks = unprevented(leaks, key.kind, table.names[table.find(key.name)])
    dataset = Dataset(
        name,
        X,
        y,
        features,
        table.names[target],
        key=codes,
        skipped=skipped,
        times=keys.times if keys else (),
        columns=tuple(map(described, read)),
    )
    summary = (
        f"Read {len(y):,} rows from {' and '.join(path.name for path in paths)}: "
        f"the target {dataset.target!r} and {len(features):,} columns after encoding."
    )
    leaking = [*map(warning, leaks), *leaking_columns(dataset)]
    warned = [*(f"Warning: {text}" for text in leaking), *sentinels(dataset), *totals(dataset)]
    warnings = (*(DataWarning("leak", text) for text in leaking), *dropped)
    revision = max(columns.revision, keys.revision) if keys else columns.revision
    return TableRead(dataset, (summary, *notes, *warned), revision, warnings)


def _check_target(name: str, y: Floats, target: str) -> None:
    if len(y) < MIN_ROWS:
        raise UsageError(f"{name} has only {len(y)} rows with a target; it needs {MIN_ROWS}.")
    if np.ptp(y) <= 1e-14 * abs(y).max():
        raise UsageError(f"The target {target!r} is constant ({y[0]:g}). Choose another --target.")
