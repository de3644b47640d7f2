"""Hashes that are the same in every process and release: identities and seeds."""

import hashlib
import json
from pathlib import Path


def digest(value: object) -> str:
    """Sixteen hexadecimal digits for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fold_seed(seed: int, dataset: str, fold: int) -> int:
    """A fold's own seed, of 31 bits so that every library takes it."""
    return int(digest([seed, dataset, fold]), 16) % 2**31
