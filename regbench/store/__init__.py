"""Result files. No other package knows their format."""

from regbench.store.directory import Store
from regbench.store.format import DamagedFile

__all__ = ["DamagedFile", "Store"]
