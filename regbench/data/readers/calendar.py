"""A column of dates or times as features, for `--keep`."""

import numpy as np
import pyarrow.compute as pc

from regbench.core.arrays import Floats
from regbench.data.readers.dates import read_dates
from regbench.data.readers.kinds import TIME
from regbench.data.readers.table import Cells, TextTable, matching

_TIME_ZONE = r"(:\d\d(?:[.,]\d+)?) ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)$"


def calendar_features(table: TextTable, column: int, cells: Cells) -> list[tuple[str, Floats]]:
    """Return the year, month, day, weekday and hour by the local clock, where they vary.

    `cells` are the column's, with a null for each gap.
    """
    from pandas import DatetimeIndex

    local = pc.replace_substring_regex(cells.drop_null(), _TIME_ZONE, r"\1")
    if matching(local, TIME).all():
        local = pc.binary_join_element_wise("2000-01-01", local, " ")
    times = DatetimeIndex(read_dates(table, column, local, order_suffices=False).instants)
    parts = {
        "year": times.year,
        "month": times.month,
        "day": times.day,
        "weekday": times.weekday,
        "hour": times.hour + times.minute / 60 + times.second / 3600,
    }
    features = []
    for part, known in parts.items():
        if known.nunique() > 1:
            values = np.full(len(cells), np.nan)
            values[np.asarray(cells.is_valid())] = known
            features.append((f"{table.names[column]}.{part}", values))
    return features
