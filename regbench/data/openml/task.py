"""A task as regbench keeps it: a folder that needs neither the network nor the `openml` package."""

from pathlib import Path

from regbench.data.catalogue import CatalogueEntry, DataFile
from regbench.data.recipe import Record

RECORD, TABLE, SPLITS = "task.json", "table.parquet", "splits.npy"

UNUSED, TRAIN, TEST = range(3)
"""The codes in the splits, which have a row for each fold and a column for each table row."""


class Task(Record):
    title: str
    licence: str
    target: str
    categorical: tuple[str, ...]
    published: str
    """OpenML's number and checksum of the table, which do not depend on how we saved it."""
    checksums: dict[str, str]
    """The checksums of the folder's other files."""
    folds: int
    overlap: float
    """Test rows per training row."""

    @classmethod
    def read(cls, folder: Path) -> "Task":
        return cls.model_validate_json((folder / RECORD).read_bytes())

    def file(self, name: str) -> DataFile:
        return DataFile(path=name, sha256=(self.checksums[name],))

    @property
    def entry(self) -> CatalogueEntry:
        return CatalogueEntry(
            files=(self.file(TABLE),), target=self.target, categorical=self.categorical
        )
