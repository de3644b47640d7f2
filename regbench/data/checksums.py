"""Checksums of users' files, remembered while a file stays as it is: many results share one."""

import time
from functools import lru_cache
from pathlib import Path

from regbench.data.files import own_checksum


def checksum(path: Path) -> str:
    return _checksum(path, version(path))


def version(path: Path) -> object:
    """A key under which facts about a file may be remembered."""
    try:
        status = path.stat()
    except OSError:
        return object()
    # Timestamps are coarse: a file saved a moment ago can change again and keep its own.
    settled = time.time() - status.st_ctime > 2
    return (status.st_ctime_ns, status.st_mtime_ns, status.st_size) if settled else object()


@lru_cache
def _checksum(path: Path, version: object) -> str:
    return own_checksum(path)
