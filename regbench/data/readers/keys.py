"""The column that a protocol splits by, as groups or as an order in time."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pyarrow.compute as pc

from regbench.core.arrays import Indices
from regbench.core.dataset import KeyColumn
from regbench.core.errors import UsageError
from regbench.data.readers import revision
from regbench.data.readers.columns import Columns
from regbench.data.readers.dates import (
    ranks,
    read_dates,
    refuse_dates_as_numbers,
    refuse_dates_out_of_order,
)
from regbench.data.readers.numbers import without_missing
from regbench.data.readers.table import Mask, TextTable, tidy
from regbench.data.recipe import Recipe

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[, '\u2019]\d{3})+(?:\.0+)?")
_NUMBER = re.compile(r"'?([-+]?\d+(?:[.,]\d*)?(?:e[-+]\d{1,3})?)")
_MIDNIGHT = r"[ T]00:00(?::00(?:\.0+)?)?$"
_WRAPPING = re.compile(r'^(?:# ?|=")|"$')
_JOINT = re.compile(r"(?<=[^\W_])[-_ ]+(?=[^\W_])")
_PART = re.compile(r"\d+|[^\W\d]+|\S")


@dataclass(frozen=True, eq=False)
class Keys:
    codes: Indices
    """Each row's code. Groups are numbered as they first appear, and times in their order."""
    times: tuple[str, ...] = ()
    """How the table spells each time."""
    revision: int = revision.FIRST


def read_key(table: TextTable, key: KeyColumn, recipe: Recipe, notes: list[str]) -> Keys:
    column = table.find(key.name)
    if column == table.find(recipe.target):
        raise UsageError(f"{key.name!r} is the target. Split the rows by another column.")
    blank = np.asarray(without_missing(table.columns[column], ["", *recipe.missing]).is_null())
    if blank.any():
        raise UsageError(
            f"{table.place(int(blank.argmax()))} has no {key.name!r}, which decides its fold. "
            "Fill it in, or delete the row."
        )
    return _groups(table, column, notes) if key.kind == "group" else _times(table, column, recipe)


def not_blank(table: TextTable) -> Mask:
    return np.asarray(np.any([pc.not_equal(cells, "") for cells in table.columns], axis=0))


def skipped_rows(read: TextTable, kept: TextTable) -> int:
    """Count the rows above the last observation that are neither blank nor observations."""
    if len(read.rows) == len(kept.rows):
        return 0
    return int((not_blank(read) & (read.rows <= kept.rows[-1])).sum()) - len(kept.rows)


def _groups(table: TextTable, column: int, notes: list[str]) -> Keys:
    """Join the spellings of one id. Joining two subjects costs little, but parting one leaks."""
    cells = table.columns[column]
    distinct = cells.unique()
    spellings = distinct.to_pylist()
    first_seen: dict[object, int] = {}
    firsts = [first_seen.setdefault(_plain_id(text), i) for i, text in enumerate(spellings)]
    codes = ranks(np.array(firsts))[np.asarray(pc.index_in(cells, distinct))]
    if len(first_seen) == len(spellings):
        return Keys(codes)
    other = next(i for i, first in enumerate(firsts) if first != i)
    notes.append(
        f"Took the {len(spellings):,} spellings in {table.names[column]!r} for "
        f"{len(first_seen):,} groups: {spellings[firsts[other]]!r} and {spellings[other]!r} "
        "are one, for example."
    )
    return Keys(codes, revision=revision.SPELLINGS_OF_KEYS)


def _plain_id(spelling: str) -> object:
    """Return what is left of an id without case, accents, spacing, hyphens and padding."""
    decomposed = unicodedata.normalize("NFKD", spelling)
    visible = "".join(char for char in decomposed if unicodedata.category(char) not in ("Cf", "Mn"))
    text = _WRAPPING.sub("", re.sub(_MIDNIGHT, "", tidy(visible))).casefold()
    if _THOUSANDS.fullmatch(text):
        text = re.sub("[, '\u2019]", "", text)
    if number := _NUMBER.fullmatch(text):
        return Decimal(number[1].replace(",", "."))
    return tuple(part.lstrip("0") for part in _PART.findall(_JOINT.sub(" ", text)))


def _times(table: TextTable, column: int, recipe: Recipe) -> Keys:
    columns, name = Columns(table, [column], recipe, []), table.names[column]
    altered_by = revision.FIRST
    if column in table.orders:
        codes = ranks(np.asarray(pc.index_in(table.columns[column], table.orders[column])))
        altered_by = revision.CATEGORY_TYPES
        if not columns.numerals[column].numeric.all():
            refuse_dates_out_of_order(table, column, codes)
    elif columns.numerals[column].numeric.all():
        if np.isnan(numbers := columns.numbers(column)).any():
            raise UsageError(f"{table.place(int(np.isnan(numbers).argmax()))} has no {name!r}.")
        refuse_dates_as_numbers(table, column, numbers)
        codes = ranks(numbers)
    else:
        dates = read_dates(table, column, table.columns[column])
        codes, altered_by = ranks(dates.instants), dates.revision
    firsts = np.unique(codes, return_index=True)[1]
    times = pc.replace_substring_regex(table.columns[column].take(firsts), _MIDNIGHT, "")
    return Keys(codes, tuple(times.to_pylist()), altered_by)
