"""Rows that repeat earlier ones more often than chance would have them."""

from collections.abc import Sequence
from math import prod

import numpy as np
import pyarrow as pa

from regbench.core.arrays import Floats, Indices
from regbench.data.checks.leaks import Leak, RepeatedFeatures, RepeatedRows

NOTICEABLE = 0.05
"""The share of the rows that must have a relative before it is worth a warning."""


def repeats(
    features: Sequence[Floats | Indices], y: Floats, groups: Indices | None = None
) -> list[Leak]:
    """Count the repeats. `features` are the columns before encoding, a category as its codes.

    Copies within one of the `groups` share a fold, so they do not count.
    """
    if groups is not None:
        firsts = np.unique(_kinds_of_row([groups, *features, y]), return_index=True)[1]
        features, y = [values[firsts] for values in features], y[firsts]
    kinds = _kinds_of_row(features)
    if _count(kinds) == len(y):
        return []
    copies = len(y) - _count(_kinds_of_row([kinds, y]))
    relatives = len(y) - _count(kinds) - copies
    pairs = len(y) * (len(y) - 1) / 2
    # Columns go together, so a plain product would understate chance. The three most varied
    # features count in full, the others for a quarter and the target for a half.
    chances = sorted(map(_chance_of_a_match, features))
    relatives_by_chance = pairs * prod(chances[:3]) * prod(chances[3:]) ** 0.25
    copies_by_chance = relatives_by_chance * _chance_of_a_match(y) ** 0.5
    leaks: list[Leak] = []
    if _beyond_chance(copies, copies_by_chance):
        leaks.append(RepeatedRows(copies))
    if _beyond_chance(relatives, relatives_by_chance) and relatives >= NOTICEABLE * len(y):
        leaks.append(RepeatedFeatures(relatives))
    return leaks


def _beyond_chance(found: int, expected: float) -> bool:
    """Return whether a count tops three times the expected one by five Poisson deviations."""
    return bool(found > 3 * expected + 5 * expected**0.5)


def _kinds_of_row(columns: Sequence[Floats | Indices]) -> Indices:
    """A number for each row, from 0, that equal rows share."""
    kinds: Indices = np.zeros(len(columns[0]), dtype=np.intp)
    for column in columns:
        kinds = _codes(kinds * len(kinds) + _codes(column))
        if _count(kinds) == len(kinds):
            break
    return kinds


def _codes(values: Floats | Indices) -> Indices:
    # Adding zero makes -0.0 and 0.0 one value.
    encoded = pa.array(values + 0, from_pandas=True).dictionary_encode(null_encoding="encode")
    return np.asarray(encoded.indices, dtype=np.intp)


def _count(codes: Indices) -> int:
    return int(codes.max()) + 1


def _chance_of_a_match(values: Floats | Indices) -> float:
    """Return the chance that two rows drawn at random have the same value."""
    counts = np.bincount(_codes(values))
    return float((counts * (counts - 1)).sum() / (len(values) * (len(values) - 1)))
