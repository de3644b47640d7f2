"""Columns of labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from regbench.core.arrays import Indices
from regbench.core.schema import Label
from regbench.data.readers.numbers import ERRORS, MISSING, without_missing
from regbench.data.readers.table import Cells, tidy


@dataclass(frozen=True, eq=False)
class Categories:
    codes: Indices
    levels: tuple[str, ...]
    """The labels in sorted order, with a missing value as the last level."""
    has_gaps: bool
    values: tuple[Label, ...] | None = None
    """The labels in the type that the table gives them."""

    @property
    def labels(self) -> tuple[str, ...]:
        return self.levels[:-1] if self.has_gaps else self.levels


def read_labels(cells: Cells, markers: Sequence[str]) -> Categories:
    """Read labels. NA alone is R's gap, but beside other gaps it may be North America."""
    cells = without_missing(cells, ["", *ERRORS, *markers])
    joined = without_missing(cells, MISSING)
    gaps = cells.filter(joined.is_null()).unique()
    return coded(cells if len(gaps) > 1 else joined)


def as_spelled(categories: Categories, cells: Cells) -> Categories:
    """Give each label the text of its first cell as its value."""
    firsts = np.unique(categories.codes, return_index=True)[1][: len(categories.labels)]
    return replace(categories, values=tuple(cells.take(firsts).to_pylist()))


def with_truths(categories: Categories) -> Categories:
    """Give the labels true and false, in any letter case, booleans as their values."""
    words = [label.lower() for label in categories.labels]
    if words not in (["false"], ["true"], ["false", "true"]):
        return categories
    return replace(categories, values=tuple(word == "true" for word in words))


def coded(cells: Cells) -> Categories:
    spellings = cells.unique()
    texts = [text and tidy(text) for text in spellings.to_pylist()]
    order = sorted(set(texts), key=lambda text: (not text, (text or "").casefold(), text or ""))
    code = {text: position for position, text in enumerate(order)}
    codes = np.array([code[text] for text in texts])[np.asarray(pc.index_in(cells, spellings))]
    return Categories(codes, tuple(text or "missing" for text in order), not order[-1])
