"""What the command line can say about data."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class DataOptions:
    """Where data is found and, from `target` on, how a user's own file is read."""

    data_dir: Path | None = None
    """A read-only mirror, tried before the cache and the network."""
    offline: bool = False
    catalogue: Path | None = None
    """The user's own, beside the shipped one."""

    target: str | None = None
    drop: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    """Cells that stand for a missing value, besides the usual ones such as NA."""
    separator: str | None = None
    """One character, `tab` or `space`."""
    decimal: str | None = None
    """A point or a comma."""
    encoding: str | None = None
    sheet: str | None = None
    """A worksheet's name, or its number counting from 1."""
    header_row: int | None = None
    """The row that names the columns, counting from 1; 0 if none does."""

    @property
    def mirror(self) -> Path | None:
        folder = self.data_dir or os.environ.get("REGBENCH_DATA_DIR")
        return Path(folder).expanduser() if folder else None

    @property
    def may_download(self) -> bool:
        variable = os.environ.get("REGBENCH_OFFLINE", "").strip().lower()
        return not self.offline and variable in ("", "0", "false", "no", "off")
