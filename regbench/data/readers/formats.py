"""Picks the reader for a file by its first bytes."""

from pathlib import Path

from regbench.core.errors import UsageError
from regbench.data.archives import DAMAGED
from regbench.data.readers.parquet import read_parquet
from regbench.data.readers.table import TextTable
from regbench.data.readers.text import read_text
from regbench.data.readers.workbook import read_workbook
from regbench.data.recipe import Recipe

_READERS = {b"PAR1": read_parquet, b"PK\x03\x04": read_workbook, b"\xd0\xcf\x11\xe0": read_workbook}


def read_table(path: Path, recipe: Recipe, notes: list[str]) -> TextTable:
    """Read a file with the reader that its first bytes suggest, as its extension often lies."""
    try:
        with path.open("rb") as file:
            reader = _READERS.get(file.read(4), read_text)
        return reader(path, recipe, notes)
    except (OSError, *DAMAGED) as error:
        raise UsageError(f"{path.name} is damaged or cut off ({error}). Save it again.") from None
