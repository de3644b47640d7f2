"""From files and a recipe to features and a target, with an account of what was done."""

from collections.abc import Sequence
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
from regbench.data.limits import MIN_ROWS, check_shape
from regbench.data.readers.columns import Columns
from regbench.data.readers.formats import read_table
from regbench.data.readers.keys import read_key, skipped_rows
from regbench.data.readers.kinds import Unusable
from regbench.data.readers.labels import Categories
from regbench.data.readers.rows import observations
from regbench.data.readers.table import TextTable, stack
from regbench.data.recipe import Recipe

Feature = tuple[str, Floats | Categories]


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
    name: str, paths: Sequence[Path], recipe: Recipe, key: KeyColumn | None = None
) -> TableRead:
    notes: list[str] = []
    kept, skipped = [], 0
    for path in paths:
        whole = read_table(path, recipe, notes)
        kept.append(observations(whole, recipe, notes))
        skipped += skipped_rows(whole, kept[-1])
    table = stack(kept)
    target = table.find(recipe.target)
    chosen = _chosen_features(table, target, recipe, notes)
    keys = read_key(table, key, recipe, notes) if key else None
    if key and key.kind == "group":
        chosen = [column for column in chosen if column != table.find(key.name)]
    parts = [table.find(part) for ratio in recipe.ratios.values() for part in ratio]
    if target in parts:
        raise UsageError(f"{name}: a ratio that uses the target would give it away. Remove it.")
    wanted = {target, *parts, *(column for column in chosen if isinstance(column, int))}
    columns = Columns(table, wanted, recipe, notes)
    y = columns.numbers(target, is_target=True) / recipe.divide_target_by
    _check_target(name, y, table.names[target])
    read, dropped = _read_features(columns, chosen, notes)
    X, features = _encode(name, read, len(y))
    unencoded = [values.codes if isinstance(values, Categories) else values for _, values in read]
    measured = [values for _, values in read if not isinstance(values, Categories)]
    ties = subjects_and_dates(table, target, recipe, measured, y)
    codes = keys.codes if keys else None
    if recipe.sample:
        if not MIN_ROWS <= recipe.sample.rows <= len(y):
            raise UsageError(f"{name}: `sample` must take {MIN_ROWS} to {len(y):,} rows.")
        generator = np.random.RandomState(recipe.sample.seed)
        rows = generator.choice(len(y), recipe.sample.rows, replace=False)
        X, y, unencoded = X[rows], y[rows], [values[rows] for values in unencoded]
        codes = None if codes is None else codes[rows]
    leaks = (*repeats(unencoded, y), *ties)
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


def _chosen_features(
    table: TextTable, target: int, recipe: Recipe, notes: list[str]
) -> list[int | str]:
    """The positions of the columns and the names of the ratios that are wanted, in order."""
    dropped = [table.find(name) for name in recipe.drop]
    chosen = [name if name in recipe.ratios else table.find(name) for name in recipe.features]
    if target in [*dropped, *chosen, *map(table.find, recipe.categorical)]:
        raise UsageError(
            f"{table.names[target]!r} is the target, so not a feature to drop or to encode."
        )
    if dropped:
        notes.append(f"Dropped as asked: {', '.join(table.names[i] for i in dropped)}.")
    chosen = chosen or [*range(len(table.names)), *recipe.ratios]
    return [feature for feature in chosen if feature not in {target, *dropped}]


def _read_features(
    columns: Columns, chosen: list[int | str], notes: list[str]
) -> tuple[list[Feature], list[DataWarning]]:
    """Return the usable features, and a warning for each named column that is not one."""
    table, recipe = columns.table, columns.recipe
    categorical = {*table.categorical, *map(table.find, recipe.categorical)}
    features: list[Feature] = []
    dropped = []
    for column in chosen:
        if isinstance(column, str):
            top, bottom = (columns.numbers(table.find(part)) for part in recipe.ratios[column])
            features.append((column, top / np.where(bottom == 0, np.nan, bottom)))
            continue
        name = table.names[column]
        values = columns.feature(column, categorical=column in categorical)
        if not isinstance(values, Unusable):
            features.append((name, values))
        elif name or columns.numerals[column].cells.null_count < len(table.rows):
            label = repr(name) if name else f"column {column + 1}"
            notes.append(f"Dropped {label}: {values.reason}.")
            if name:
                text = f"The column {label} was left out because {values.reason}."
                dropped.append(DataWarning("dropped", text))
    notes += _describe(features, table)
    return features, dropped


def _describe(features: list[Feature], table: TextTable) -> list[str]:
    levels, gaps = [], []
    for name, values in features:
        if isinstance(values, Categories):
            levels.append(f"{name} ({len(values.levels):,} levels)")
        elif (missing := np.isnan(values)).any():
            gaps.append(f"{name} ({missing.sum():,}, first in row {table.rows[missing.argmax()]})")
    lists = {"Categorical": levels, "Missing values, imputed from each fold's training rows": gaps}
    return [f"{title}: {', '.join(items)}." for title, items in lists.items() if items]


def _encode(name: str, features: list[Feature], rows: int) -> tuple[Floats, tuple[str, ...]]:
    """One-hot columns take their category's place, without its first level."""
    labels = [
        [f"{feature}={level}" for level in values.levels[1:]]
        if isinstance(values, Categories)
        else [feature]
        for feature, values in features
    ]
    width = sum(map(len, labels))
    if not width:
        raise UsageError(
            f"{name} has no usable feature. Dates, identifiers, and empty or unnamed columns are "
            "dropped; --categorical keeps a column of text."
        )
    widest = features[max(range(len(labels)), key=lambda i: len(labels[i]))][0]
    check_shape(f"{name}, with {widest!r} and the rest encoded,", rows, width)
    X = np.empty((rows, width))
    start = 0
    for (_, values), own in zip(features, labels, strict=True):
        if isinstance(values, Categories):
            X[:, start : start + len(own)] = values.codes[:, None] == np.arange(1, len(own) + 1)
        else:
            X[:, start] = values
        start += len(own)
    return X, tuple(label for own in labels for label in own)


def _check_target(name: str, y: Floats, target: str) -> None:
    if len(y) < MIN_ROWS:
        raise UsageError(f"{name} has only {len(y)} rows with a target; it needs {MIN_ROWS}.")
    if np.ptp(y) <= 1e-14 * abs(y).max():
        raise UsageError(f"The target {target!r} is constant ({y[0]:g}). Choose another --target.")
