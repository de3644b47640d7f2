"""Targets with tied values, on which a density can lower its NLL without limit."""

import numpy as np

from regbench.core.dataset import Dataset
from regbench.core.records import DataWarning

_FEW_VALUES = 30
_LARGE_SHARE = 0.1
_FEWEST_TIES = 5


def tied_targets(dataset: Dataset) -> list[DataWarning]:
    values, counts = np.unique(dataset.y, return_counts=True)
    rows, target = len(dataset.y), f"The target {dataset.target!r}"
    if len(values) <= min(_FEW_VALUES, rows / 10):
        finding, peaks = f"{target} takes only {len(values)} values", "narrow peaks on them"
    elif counts.max() >= max(_FEWEST_TIES, _LARGE_SHARE * rows):
        share = counts.max() / rows
        finding = f"{target} is {values[counts.argmax()]:g} in {share:.0%} of the rows"
        peaks = "a narrow peak there"
    else:
        return []
    risk = f"A flexible density can lower its NLL without limit by {peaks}, so compare CRPS"
    return [DataWarning("nll", f"{finding}. {risk}.")]
