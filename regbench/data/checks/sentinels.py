"""Numbers such as -999 that were probably written for a missing value."""

import re

import numpy as np

from regbench.core.arrays import Floats
from regbench.core.dataset import Dataset

_CODE = re.compile(r"-?99+(\.9+)?|-9|-1|-[1-9]00+|-3276[78]|32767|65535")
_FEW_VALUES = 5
"""The fewest distinct values among which a gap means anything."""


def sentinels(dataset: Dataset) -> list[str]:
    suspects: dict[str, list[str]] = {}
    names = (*dataset.features, dataset.target)
    for name, values in zip(names, [*dataset.X.T, dataset.y], strict=True):
        for extreme in np.fmin.reduce(values), np.fmax.reduce(values):
            if _CODE.fullmatch(code := f"{extreme:.15g}") and _stands_apart(extreme, values):
                suspects.setdefault(code, []).append(f"{name} ({(values == extreme).sum():,})")
    return [
        f"Warning: {code} lies far from the other values of {', '.join(columns)}. "
        f"If it stands for a missing value, give --missing {code}."
        for code, columns in suspects.items()
    ]


def _stands_apart(extreme: float, values: Floats) -> bool:
    others = values[(values != extreme) & ~np.isnan(values)]
    if len(np.unique(others)) < _FEW_VALUES:
        return False
    if extreme <= -99 and others.min() >= 0:
        return True
    return bool(abs(others - extreme).min() > 3 * others.std())
