"""The CG-CLR paper's budgets for the number of linear rules. It imports little, for the specs."""

from math import ceil, log2
from typing import Literal

Coverage = Literal["small", "medium", "large", "xlarge"]

_ROWS_PER_COEFFICIENT = {"medium": 5, "large": 10, "xlarge": 20}


def rule_count(k: int | Coverage, rows: int, columns: int) -> int:
    """Return K itself, or the K at which each rule covers that many training rows."""
    if not isinstance(k, str):
        return int(k)
    if k == "small":
        return rows // (columns + 1) + 1
    return max(1, rows // (_ROWS_PER_COEFFICIENT[k] * (columns + 1)))


def depth_cap(rows: int, columns: int) -> int:
    """The depth at which a full tree has the large budget's number of leaves."""
    return max(1, ceil(log2(rows / (_ROWS_PER_COEFFICIENT["large"] * (columns + 1)))))
