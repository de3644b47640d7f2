"""Chooses a table's features, reads them and encodes them."""

import unicodedata
from collections.abc import Collection

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.errors import UsageError
from regbench.core.records import DataWarning
from regbench.core.schema import Column
from regbench.data.limits import check_shape
from regbench.data.readers.columns import Columns, Feature
from regbench.data.readers.kinds import Kind, Unusable, left_out
from regbench.data.readers.labels import Categories
from regbench.data.readers.table import TextTable
from regbench.data.recipe import Recipe


def chosen_features(
    table: TextTable, target: int, recipe: Recipe, notes: list[str]
) -> list[int | str]:
    """List the positions of the columns and the names of the ratios that are wanted, in order."""
    dropped = [table.find(name) for name in recipe.drop]
    chosen = [name if name in recipe.ratios else table.find(name) for name in recipe.features]
    kept = [table.find(name) for name in recipe.keep]
    if both := set(kept) & set(dropped):
        raise UsageError(f"{table.names[min(both)]!r} is in both --keep and --drop. Choose one.")
    if target in [*dropped, *kept, *chosen, *map(table.find, recipe.categorical)]:
        raise UsageError(
            f"{table.names[target]!r} is the target, so not a feature to drop or to encode."
        )
    if dropped:
        notes.append(f"Dropped as asked: {', '.join(table.names[i] for i in dropped)}.")
    chosen = chosen or [*range(len(table.names)), *recipe.ratios]
    return [feature for feature in chosen if feature not in {target, *dropped}]


def read_features(
    columns: Columns, chosen: list[int | str], index: Collection[str], notes: list[str]
) -> tuple[list[Feature], list[DataWarning]]:
    """Return the usable features, and a warning for each named column that is not one."""
    table, recipe = columns.table, columns.recipe
    features: list[Feature] = []
    dropped = []
    for column in chosen:
        if isinstance(column, str):
            top, bottom = (columns.numbers(table.find(part)) for part in recipe.ratios[column])
            features.append((column, top / np.where(bottom == 0, np.nan, bottom)))
            continue
        name, kind = table.names[column], _kind(columns, column, index)
        if not isinstance(kind, Unusable):
            features += columns.features(column, kind)
            if kind is Kind.NUMBERS and column in map(table.find, recipe.keep):
                notes.append(f"Kept {name!r} as numbers. If they are dates, write 2024-01-31.")
        elif name:
            notes.append(f"Dropped {name!r}: {kind.explained(name)}.")
            text = f"The column {name!r} was left out because {kind.explained(name)}."
            dropped.append(DataWarning("dropped", text))
        elif columns.numerals[column].cells.null_count < len(table.rows):
            notes.append(f"Dropped column {column + 1}: {kind.reason}.")
    notes += _describe(features, table) + _look_alikes(features)
    return features, dropped


def _kind(columns: Columns, column: int, index: Collection[str]) -> Kind | Unusable:
    """Decide what a column is read as: by the user's options, else its type, else its cells."""
    table, recipe = columns.table, columns.recipe
    if column in map(table.find, recipe.categorical):
        return Kind.LABELS
    kind = Kind.LABELS if column in table.categorical else columns.kind(column)
    if column in map(table.find, index):
        kind = left_out(kind, "it is the frame's index")
    if isinstance(kind, Unusable) and column in map(table.find, recipe.keep):
        return kind.kept_as or kind
    return kind


def described(feature: Feature) -> Column:
    name, values = feature
    if not isinstance(values, Categories):
        return Column(name)
    return Column(name, values.labels, values.has_gaps, values.values)


def _describe(features: list[Feature], table: TextTable) -> list[str]:
    levels, gaps = [], []
    for name, values in features:
        if isinstance(values, Categories):
            levels.append(f"{name} ({len(values.levels):,} levels)")
        elif (missing := np.isnan(values)).any():
            gaps.append(f"{name} ({missing.sum():,}, first in row {table.rows[missing.argmax()]})")
    lists = {"Categorical": levels, "Missing values": gaps}
    return [f"{title}: {', '.join(items)}." for title, items in lists.items() if items]


def _look_alikes(features: list[Feature]) -> list[str]:
    """Warn of labels such as Oslo and OSLO. They stay apart, since a and A may differ."""
    warnings = []
    for column in map(described, features):
        seen: dict[str, str] = {}
        for label in column.labels or ():
            plain = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
            if (earlier := seen.setdefault(plain, label)) != label:
                warnings.append(
                    f"Warning: {earlier!r} and {label!r} are different labels of {column.name!r}. "
                    "If they mean the same, spell them alike."
                )
                break
    return warnings


def encode(name: str, features: list[Feature], rows: int) -> tuple[Floats, tuple[str, ...]]:
    """Return the encoded features and their names. A category's first level gets no column."""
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
            "dropped; --keep keeps a column of dates or text."
        )
    widest, values = features[max(range(len(labels)), key=lambda i: len(labels[i]))]
    advice = "Use fewer."
    if isinstance(values, Categories):
        advice = (
            f"Each of the {len(values.levels):,} labels of {widest!r} takes a column. Merge its "
            "rare labels, or leave it out with --drop."
        )
    check_shape(f"{name}, with {widest!r} and the rest encoded,", rows, width, advice)
    X = np.empty((rows, width), order="F")  # Quicker to fill a column at a time.
    start = 0
    for (_, values), own in zip(features, labels, strict=True):
        if isinstance(values, Categories):
            X[:, start : start + len(own)] = values.codes[:, None] == np.arange(1, len(own) + 1)
        else:
            X[:, start] = values
        start += len(own)
    return np.ascontiguousarray(X), tuple(label for own in labels for label in own)
