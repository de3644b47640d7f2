"""Columns that tie rows together, by subject or in time, whether or not they are features."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from regbench.core.arrays import Floats, Indices
from regbench.data.checks.leaks import DateColumn, Leak, SubjectColumn
from regbench.data.checks.repeats import NOTICEABLE
from regbench.data.readers.kinds import DATE, MAX_LEVELS
from regbench.data.readers.numbers import ANY_NUMBER, FRACTION, MISSING, without_missing
from regbench.data.readers.table import Cells, TextTable, matching
from regbench.data.recipe import Recipe

_SUBJECT = re.compile(
    r"(subj(ect)?|patient|participant|person|individual|respondent|user|customer|client|student"
    r"|player|athlete|speaker|employee|household|donor|animal|mouse|rat|specimen|device|machine"
    r"|engine|session)( ?(id|no|nr|num|number|code|name|key))?"
)
_ID = re.compile(r"(.* )?(id|uuid|guid)|id .*|[psu]id")
_PLACE = re.compile(
    r"\b(region|country|state|province|county|district|city|town|zone|zip|zipcode|postcode)\b"
)
_CATEGORY = re.compile(r"\b(category|class|type|kind|status|level|grade|colou?r|brand)\b")
_PERIOD = re.compile(r"\b(year|quarter|month|week|day|hour|period)\b")
_CODE = r"[a-z]+[-_ #]?\d\d+|[0-9a-f-]{16,}"
_DATE_NAME = re.compile(r"(.* )?(date|datetime|timestamp|time stamp)")
_BIRTH = re.compile(r"birth|\b(born|dob)\b")

_FEW_SUBJECTS = 3
_MANY_SUBJECTS = 10
"""The fewest values that suggest subjects and not a category, unless the column's name does."""
_SAMPLE = 200
"""The number of cells that are examined to tell what a column holds."""


def subjects_and_dates(
    table: TextTable, target: int, recipe: Recipe, features: Sequence[Floats], y: Floats
) -> list[Leak]:
    """Find such columns. `features` are those that hold numbers."""
    leaks: list[Leak] = []
    for column, name in enumerate(table.names):
        if column == target or not name:
            continue
        words, cells = _words(name), table.columns[column]
        if _mostly(cells, FRACTION) and not (_PERIOD.search(words) or _DATE_NAME.fullmatch(words)):
            continue  # Measurements, which are most columns.
        cells = without_missing(cells, [*MISSING, *recipe.missing]).drop_null()
        if not len(cells):
            continue
        if _holds_dates(words, cells):
            if not _BIRTH.search(words) and len(cells.unique()) > 2:
                leaks.append(DateColumn(name))
        elif subjects := _subjects(words, cells) or _panel(
            words, table.columns[column], features, y
        ):
            leaks.append(SubjectColumn(name, subjects))
    return leaks


def _words(name: str) -> str:
    """Split a name into words: `patientID`, `Patient_Id` and `patient-id` all give "patient id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _holds_dates(words: str, cells: Cells) -> bool:
    if _mostly(cells, DATE):
        return True
    if _PERIOD.search(words) and _mostly(cells, r"\d\d?[./](?:19|20)\d\d"):
        return True
    # Such as 20240131, a spreadsheet's serial number, or seconds since 1970.
    return bool(_DATE_NAME.fullmatch(words)) and _mostly(cells, r"\d{5,}(?:[.,]\d+)?")


def _subjects(words: str, cells: Cells) -> int:
    """How many subjects the column tells apart, or 0 if it looks like no subject's id."""
    if _SUBJECT.fullmatch(words):
        fewest = _FEW_SUBJECTS
    elif any(kind.search(words) for kind in (_PLACE, _CATEGORY, _PERIOD)):
        return 0
    elif _ID.fullmatch(words):
        fewest = _MANY_SUBJECTS
    elif _mostly(cells, rf"{ANY_NUMBER}|\d\d?:\d\d.*"):
        return 0
    elif _mostly(cells, _CODE):
        fewest = _MANY_SUBJECTS
    else:
        fewest = MAX_LEVELS + 1
    subjects = int(pc.count_distinct(cells).as_py())
    shared = len(cells) - subjects >= NOTICEABLE * len(cells)
    measured = _mostly(cells, FRACTION)
    return subjects if subjects >= fewest and shared and not measured else 0


def _panel(words: str, cells: Cells, features: Sequence[Floats], y: Floats) -> int:
    """Count the labels if rows that share one are alike, as a country's years are; else 0.

    A model can then recognise the label by a feature, and recall its target.
    """
    if _PERIOD.search(words) or (_mostly(cells, ANY_NUMBER) and not _PLACE.search(words)):
        return 0
    labels = cells.unique()
    if not _MANY_SUBJECTS <= len(labels) <= len(cells) / 2:
        return 0
    codes = np.asarray(pc.index_in(cells, labels), dtype=np.intp)
    alike = _explained(y, codes) > 0.5 and any(_explained(x, codes) > 0.9 for x in features)
    return len(labels) if alike else 0


def _explained(values: Floats, codes: Indices) -> float:
    """Return the share of the values' variance that lies between the groups (adjusted R²)."""
    present = ~np.isnan(values)
    values, codes = values[present], codes[present]
    sizes = np.bincount(codes)
    spare = len(values) - np.count_nonzero(sizes)
    if not spare or not np.ptp(values):
        return 0.0
    means = np.bincount(codes, values)[codes] / sizes[codes]
    return float(1 - ((values - means) ** 2).sum() / spare / values.var(ddof=1))


def _mostly(cells: Cells, pattern: str) -> bool:
    return bool(matching(cells[:_SAMPLE], pattern).mean() > 0.5)
