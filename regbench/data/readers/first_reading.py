"""What the first revision of the reader made of a column, to tell if its results hold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regbench.core.arrays import Floats
from regbench.data.readers.kinds import Kind, Unusable, kind_of
from regbench.data.readers.labels import Categories, coded
from regbench.data.readers.numbers import (
    ACCOUNTING,
    ERRORS,
    MISSING,
    MISSING_NUMBER,
    Numerals,
    without_missing,
)
from regbench.data.readers.table import Cells, matching


def spellings_alter(
    name: str,
    cells: Cells,
    markers: Sequence[str],
    numerals: Numerals,
    values: Floats | Categories | Unusable,
    *,
    categorical: bool,
) -> bool:
    """Whether the first revision accepted this feature, and made something else of it."""
    if numerals.values is not None and not numerals.cells.null_count:
        return False
    present = without_missing(cells, [*MISSING, *MISSING_NUMBER, *markers])
    errors = np.asarray(present.is_valid()) & np.asarray(without_missing(present, ERRORS).is_null())
    were_text = errors | matching(numerals.cells, ACCOUNTING)
    first = replace(numerals, cells=present, numeric=numerals.numeric & ~were_text)
    if first.numeric.all():
        return False
    kind = Kind.LABELS if categorical else kind_of(name, first)
    if isinstance(kind, Unusable):
        return not _adds_nothing(values)
    if kind is not Kind.LABELS:  # Refused for its stray cells, or free of these spellings.
        return False
    labels = coded(without_missing(cells, [*MISSING, *markers]))
    if isinstance(values, Categories):
        return not np.array_equal(values.codes, labels.codes)
    return not (_adds_nothing(values) and _adds_nothing(labels))


def _adds_nothing(values: Floats | Categories | Unusable) -> bool:
    if isinstance(values, Categories):
        return len(values.levels) == 1
    return isinstance(values, Unusable)
