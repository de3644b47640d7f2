"""What a user can say about data."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

from regbench.core.flags import Options, option
from regbench.core.syntax import distinct

Texts = str | Iterable[str]
"""One text or several."""


READING, FINDING = "How your own file is read", "Where datasets are found"

_finding = partial(option, heading=FINDING)
_reading = partial(option, heading=READING)
_several = partial(_reading, (), kind=list[str], parse=distinct)


@dataclass(frozen=True, kw_only=True)
class FindingOptions(Options):
    data_dir: Path | str | None = _finding(
        None, "A read-only mirror of the datasets ($REGBENCH_DATA_DIR).", "DIR", kind=Path
    )
    offline: bool = _finding(False, "Never download ($REGBENCH_OFFLINE=1).")
    catalogue: Path | str | None = _finding(
        None, "Your own catalogue of datasets.", "FILE", kind=Path
    )

    @property
    def mirror(self) -> Path | None:
        folder = self.data_dir or os.environ.get("REGBENCH_DATA_DIR")
        return Path(folder).expanduser() if folder else None

    @property
    def may_download(self) -> bool:
        variable = os.environ.get("REGBENCH_OFFLINE", "").strip().lower()
        return not self.offline and variable in ("", "0", "false", "no", "off")


@dataclass(frozen=True, kw_only=True)
class DataOptions(FindingOptions):
    """Adds how a file is read. Each of these options is a key of a catalogue's entry too."""

    target: str | None = _reading(None, "The column to predict.", "COLUMN")
    drop: Texts = _several("Columns to leave out.", "COLUMNS")
    keep: Texts = _several("Dates, or text with many labels, to keep as features.", "COLUMNS")
    categorical: Texts = _several("Columns to encode as categories.", "COLUMNS")
    missing: Texts = _several("Cells that stand for a missing value.", "TEXT")
    separator: str | None = _reading(None, "Between columns: a character, tab or space.", "CHAR")
    decimal: str | None = _reading(None, "The decimal mark: a point or a comma.", "CHAR")
    encoding: str | None = _reading(None, "The text encoding, such as cp1252.", "NAME")
    sheet: str | None = _reading(None, "A workbook's sheet, by name or number.", "NAME")
    header_row: int | None = _reading(
        None, "The row that names the columns; 0 if none does.", "N", kind=int
    )

    @property
    def reading(self) -> dict[str, Any]:
        """The reading options that were given, as JSON holds them."""
        given = {}
        for each in fields(DataOptions):
            if each.metadata["flag"].heading != READING:
                continue
            value = getattr(self, each.name)
            if each.default == ():
                value = [value] if isinstance(value, str) else list(dict.fromkeys(value))
            if value not in (None, []):
                given[each.name] = value
        return given

    @property
    def data(self) -> "DataOptions":
        """These options alone, without those of a subclass."""
        return DataOptions(**{each.name: getattr(self, each.name) for each in fields(DataOptions)})
