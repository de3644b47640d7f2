"""Checksums of the files that a fit reads, such as its configuration or its weights."""

from functools import lru_cache
from pathlib import Path

from regbench.core.digests import file_checksum
from regbench.data.checksums import version


def input_checksum(path: Path) -> str:
    """Return a short hash of the file, which is read again only after it has changed."""
    return _checksum(path, version(path))


@lru_cache(maxsize=4096)
def _checksum(path: Path, version: object) -> str:
    return file_checksum(path)[:16]
